import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { approve, ask, edit, reply, shell } from '../support/script.ts'
import { openRepo, Repo } from '../support/world.ts'
import { belongings, expectSound, refusal, sh } from './support.ts'

const hasLfs = spawnSync('git', ['lfs', 'version']).status === 0
const config = (...settings) => settings.map((setting) => `git config ${setting}`).join('\n')
const program = (path, body) => `printf '#!/bin/sh\\n%s\\n' '${body}' > ${path}; chmod +x ${path}`
const DIVERGED = `git switch -qc side; echo side > both; git add .; git commit -qm side
  git switch -q main; echo main > both; git add .; git commit -qm main`
const FOLDERS = 'mkdir in out; echo 1 > in/a; echo 2 > out/b; echo 3 > out/c; git add .; git commit -qm folders'
const CLONED = (options) => `git config uploadpack.allowFilter true; cd ..; mv calculator origin
  git clone -q ${options} "file://$PWD/origin" calculator; cd calculator`
const HOOKS = ['reference-transaction', 'post-index-change', 'pre-commit', 'post-checkout', 'pre-auto-gc']

/** How the repository is set up, what the agent does there, and the paths and lines that the reviewer must get. */
const KINDS = {
  'no commit yet': { setup: 'rm -rf .git; git init -q' },
  'a detached HEAD': { setup: 'git switch -q --detach' },
  'staged, unstaged and stashed work': {
    setup: 'echo 1 > a; git stash -qu; echo 2 > b; git add b; echo 3 >> b; echo 4 > c; git add -N c',
  },
  'a merge with conflicts': {
    setup: `${DIVERGED}; ! git merge side`,
    act: 'echo edited > both',
    paths: ['both'],
    lines: ['-<<<<<<< HEAD', '+edited'],
  },
  'a rebase with conflicts': { setup: `${DIVERGED}; ! git rebase side` },
  'an index that another git has locked': { setup: 'touch .git/index.lock' },
  'a shallow clone': { setup: `${FOLDERS}; ${CLONED('--depth 1')}` },
  'a sparse checkout, with edits outside it': {
    setup: `${FOLDERS}; git sparse-checkout set --sparse-index in .warpforge`,
    act: 'mkdir out; echo edited > out/b; echo new > out/d',
    paths: ['out/b', 'out/d'],
  },
  'a sparse checkout that expects files outside it': {
    setup: `${FOLDERS}; git sparse-checkout set in .warpforge; git config sparse.expectFilesOutsideOfPatterns true`,
    act: 'mkdir out; echo edited > out/b',
    paths: ['out/b'],
  },
  'a sparse partial clone whose remote is gone': {
    setup: `${FOLDERS}; ${CLONED('--filter=blob:none --sparse')}; git sparse-checkout set .warpforge; rm -rf ../origin`,
  },
  'a separate git directory': { setup: 'git init -q --separate-git-dir ../elsewhere' },
  'SHA-256': { init: ['--object-format=sha256'] },
  'hooks that refuse everything': {
    setup: HOOKS.map((name) => program(`.git/hooks/${name}`, 'touch hooked; exit 1')).join('\n'),
  },
  'autocrlf and safecrlf': {
    setup: config('core.autocrlf true', 'core.safecrlf true'),
    act: "printf 'edited\\r\\nmixed\\n' > sum.js",
    lines: ['+edited\n+mixed\n'],
  },
  'a clean filter': {
    setup: `${config('filter.up.clean "tr a-z A-Z"')}; echo '*.up filter=up' > .gitattributes`,
    act: 'echo edited > a.up',
    paths: ['a.up'],
    lines: ['+EDITED'],
  },
  LFS: {
    skip: !hasLfs,
    setup: 'git lfs install --local; git lfs track "*.bin"; echo old > a.bin; git add .; git commit -qm lfs',
    act: 'echo edited > a.bin; echo new > b.bin',
    paths: ['a.bin', 'b.bin'],
    lines: ['+oid sha256:'],
  },
  'assume-unchanged entries': { setup: 'git update-index --assume-unchanged sum.js' },
  'skip-worktree entries': {
    setup: 'git update-index --skip-worktree sum.js package.json; git update-index --assume-unchanged sum.js',
    act: 'echo edited > sum.js; rm package.json',
    paths: ['package.json', 'sum.js'],
  },
  'an agent that marks its edit as unchanged': {
    act: 'git update-index --assume-unchanged sum.js; echo edited > sum.js',
    usesGit: true,
  },
  ignoreStat: { setup: `${config('core.ignoreStat true')}; rm .git/index; git add .` },
  'a split index of version 4, with an untracked cache': {
    setup: `${config('core.splitIndex true', 'feature.manyFiles true')}
      git update-index --split-index --index-version 4 --untracked-cache; git status`,
    act: 'echo edited > sum.js; echo new > new',
    paths: ['new', 'sum.js'],
  },
  'an fsmonitor that reports nothing': {
    setup: `${program('.git/monitor', 'printf "token\\0"')}; ${config('core.fsmonitor .git/monitor')}; git status; git status`,
  },
  'settings for diff, status, colour and signing': {
    setup: `echo '* diff=odd' > .gitattributes; ${config(
      ...['diff.noprefix true', 'diff.external false', 'diff.odd.textconv false', 'diff.odd.command false'],
      ...['color.ui always', 'core.quotePath true', 'core.abbrev 4', 'core.pager false', 'log.showSignature true'],
      ...['status.showUntrackedFiles no', 'status.showStash true', 'core.logAllRefUpdates always'],
      ...['commit.gpgSign true', 'tag.gpgSign true', 'gpg.program false', 'i18n.logOutputEncoding UTF-16'],
    )}`,
    act: 'echo edited > é.js',
    paths: ['é.js'],
    lines: ['+++ b/é.js', '+edited'],
  },
  'an attribute that calls text binary': { setup: "echo '* -diff' > .gitattributes; git add .; git commit -qm hide" },
  'inherited git variables': {
    env: {
      GIT_DIR: '/nowhere',
      GIT_WORK_TREE: '/nowhere',
      GIT_INDEX_FILE: 'index',
      GIT_OBJECT_DIRECTORY: '/nowhere',
      GIT_QUARANTINE_PATH: '/nowhere',
      GIT_NAMESPACE: 'other',
      GIT_EXTERNAL_DIFF: 'false',
      GIT_GLOB_PATHSPECS: '1',
      GIT_TRACE: '1',
    },
  },
  'odd file names': {
    act: `for name in -rf ':(top)x' '*' 'a b ' 'q"\\' '日本' "$(printf 'two\\nlines')"; do echo edited > "./$name"; done`,
    paths: ['*', '-rf', ':(top)x', 'a b ', 'q"\\', 'two\nlines', '日本'],
  },
  'a file name that is not UTF-8': {
    skip: process.platform !== 'linux',
    act: `echo edited > "$(printf 'caf\\351')"`,
    paths: ['caf\ufffd'],
  },
  'files, folders and links that take each other’s place': {
    setup: FOLDERS,
    act: 'rm -r in out sum.js; echo edited > in; mkdir sum.js; echo 7 > sum.js/b; ln -s sum.js out; chmod +x package.json',
    paths: ['in', 'in/a', 'out', 'out/b', 'out/c', 'package.json', 'sum.js', 'sum.js/b'],
  },
  'a file in the place of nested folders': {
    setup: 'mkdir -p a/b; echo 1 > a/b/c; git add .; git commit -qm nested',
    act: 'rm -r a; echo edited > a',
    paths: ['a', 'a/b/c'],
  },
  'an edit of the same size in the same second': {
    act: 'echo before > sum.js; git add sum.js; echo edited > sum.js',
    usesGit: true,
  },
  'an edit that keeps size and time, where ctime is not trusted': {
    setup: `${config('core.trustctime false', 'core.checkStat minimal')}
      echo before > sum.js; touch -t 202001010000 sum.js; git commit -qam old; sleep 1`,
    act: 'echo edited > sum.js; touch -t 202001010000 sum.js',
  },
}

for (const [kind, { skip, setup = '', init, env, usesGit, ...change }] of Object.entries(KINDS)) {
  const { act = 'echo edited > sum.js', paths = ['sum.js'], lines = ['+edited'] } = change
  test.skipIf(skip)(`a repository with ${kind}`, async () => {
    const repo = openRepo('calculator', { coder: [shell(act), reply('Done.')], reviewer: approve() }, { init })
    sh(repo, setup)
    const before = belongings(repo)
    const { code, stdout, stderr } = await repo.start(['run', 'Edit', '--no-wait', '--json'], { env }).done
    expect(code, stderr).toBe(0)
    const { base, tree } = JSON.parse(stdout)
    if (!usesGit) expect(belongings(repo)).toBe(before)
    expect(repo.git('diff-tree', '-r', '-z', '--name-only', base, tree).split('\0').slice(0, -1)).toEqual(paths)
    for (const line of lines) expect(repo.world.prompts('reviewer')[0]).toContain(line)
    expect(['hooked', 'dev'].filter(repo.has)).toEqual([])
    expectSound(repo)
  })
}

const big = (path, mebibytes) => `dd if=/dev/null of=${path} bs=1048576 seek=${mebibytes} 2>/dev/null`

test.for([
  ['no repository', 'rm -rf .git', /not inside a git checkout/],
  ['a bare repository', 'git config core.bare true', /not inside a git checkout/],
  ['a damaged index', 'echo damaged > .git/index', /index/],
  [
    'a required filter that fails',
    `${config('filter.x.clean false', 'filter.x.required true')}; echo '* filter=x' > .gitattributes`,
    /filter 'x' failed/,
  ],
  ['a name that git cannot store', 'echo text > GIT~1', /GIT~1/],
  ['an untracked file above the limit', big('dump.sql', 50_000), /dump\.sql is larger than 100 MiB/],
  [
    'untracked files above the limit together',
    `mkdir data; for n in $(seq 11); do ${big('data/$n', 99)}; done`,
    /1 GiB together.* data/,
  ],
])('%s is refused at the start, by name', async ([, setup, cause]) => {
  const repo = openRepo('calculator', { coder: edit('draft'), reviewer: approve() })
  sh(repo, setup)
  expect(await refusal(repo, 'run', 'Edit', '--no-wait')).toMatch(cause)
  expect(repo.world.prompts('coder')).toEqual([])
})

test('an untracked file that grows above the limit is a question, and the run goes on once it is ignored', async () => {
  const coder = [shell(big('dump.sql', 101)), edit('draft'), reply('Nothing is left to do.')]
  const repo = openRepo('calculator', { coder, reviewer: approve() })
  const run = await repo.run()
  expect(run.question).toMatchObject({ kind: 'failure', text: expect.stringContaining('dump.sql is larger') })
  expect(repo.world.prompts('reviewer')).toEqual([])
  repo.write('.git/info/exclude', 'dump.sql\n')
  expect(await repo.answer(run, { answer: 'retry' })).toMatchObject({ outcome: 'approved' })
  expect(repo.world.prompts('reviewer')[0]).toContain('+draft')
})

const asking = () => openRepo('calculator', { coder: [ask('Which port?'), edit('draft')], reviewer: approve() })

function moved(repo, command = 'mv') {
  sh(repo, `${command} "$PWD" "../it's \\$moved é"`)
  return new Repo(repo.world, join(repo.world.dir, "it's $moved é"))
}

test.for([[[]], [['--worktree']]])('a run %j goes on in a folder that was moved', async ([options]) => {
  const repo = asking()
  const run = await repo.run(...options)
  const { outcome, workdir } = await moved(repo).answer(run, { answer: '8080' })
  expect(outcome).toBe('approved')
  expect(new Repo(repo.world, workdir).read('sum.js')).toBe('draft\n')
  expect(repo.has('.')).toBe(false)
})

test('a driver whose folder is moved says so, and leaves nothing in the old place', async () => {
  const repo = asking()
  const driver = repo.start(['run', 'Edit'])
  const run = await repo.reaches('waiting')
  const there = moved(repo)
  expect(await driver.done).toMatchObject({ code: 2, stderr: expect.stringContaining('was moved or removed') })
  expect(repo.has('.')).toBe(false)
  expect(await there.answer(run, { answer: '8080' })).toMatchObject({ outcome: 'approved' })
})

test('a copy of the repository does not drive a run in the original’s worktree', async () => {
  const repo = asking()
  const { id } = await repo.run('--worktree')
  expect(await refusal(moved(repo, 'cp -R'), 'resume', id)).toContain('another copy of this repository')
})
