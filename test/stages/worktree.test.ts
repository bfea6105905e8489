import * as fs from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { approve, edit, finding, reject } from '../support/script.ts'
import { openRepo } from '../support/world.ts'
import { expectRefusal, filesOf, repoWhere, sh, worktreeOf } from './support.ts'

const changed = async (repo, { id }) => (await repo.warpforge('diff', id)).files.map(({ path }) => path)

test('eight runs that start at once all finish approved, and the repository is sound', async () => {
  const repo = openRepo('calculator', { coder: edit('done'), reviewer: approve() })
  const runs = await Promise.all(Array.from({ length: 8 }, () => repo.run('--worktree')))
  expect(runs.map(({ outcome }) => outcome)).toEqual(Array(8).fill('approved'))
  expect(new Set(runs.map(({ workdir }) => workdir)).size).toBe(8)
  expect(runs.filter(({ workdir }) => workdir.startsWith(repo.dir))).toEqual([])
  expect(sh(repo, 'git fsck --strict --no-dangling --no-progress 2>&1 && git status --porcelain && git branch')).toBe(
    '* main\n',
  )
})

test('copy and setup come first, are no part of the change, and no hook runs', async () => {
  const worktree = { copy: ['**/.env', 'cache/', 'draft.txt', 'missing'], setup: 'cat .env cache/a/b > lock.txt' }
  const repo = repoWhere('cp lock.txt seen.txt', {
    config: { worktree },
    files: { '.gitignore': '.env\ncache\n*.log\n' },
  })
  for (const path of ['.env', 'api/.env', 'cache/a/b', 'draft.txt', 'big.log', 'behind.txt'])
    repo.write(path, `${path}\n`)
  fs.symlinkSync('a/b', join(repo.dir, 'cache/link'))
  fs.writeFileSync(join(repo.dir, '.git/hooks/post-checkout'), '#!/bin/sh\ntouch hooked\n', { mode: 0o755 })
  const { stdout, stderr } = await repo.cli('run', 'Task', '--worktree', '--json')
  expect(stderr).toContain('without your uncommitted edits to behind.txt.')
  const run = JSON.parse(stdout)
  const there = filesOf(worktreeOf(repo, run))
  expect(there).toMatchObject({
    'seen.txt': '.env\ncache/a/b\n',
    'api/.env': 'api/.env\n',
    'cache/link': 'link to a/b',
  })
  expect(['draft.txt', 'big.log', 'behind.txt', 'hooked'].filter((path) => path in there)).toEqual(['draft.txt'])
  expect(await changed(repo, run)).toEqual(['seen.txt'])
  expect((await repo.warpforge('apply', run.id)).files).toEqual([{ path: 'seen.txt', change: 'added' }])
})

test('a setup that fails asks before any agent works', async () => {
  const setup = 'test -f lock.txt || { touch lock.txt; echo Offline; false; }'
  const repo = repoWhere('echo > new.txt', { config: { worktree: { setup } } })
  const run = await repo.run('--worktree')
  expect(run.question).toMatchObject({ kind: 'failure', text: expect.stringContaining('Offline') })
  expect(repo.world.prompts('coder')).toEqual([])
  expect((await repo.answer(run, { answer: 'retry' })).outcome).toBe('approved')
})

test('review --worktree judges the uncommitted work there, and apply brings only the fixes', async () => {
  const scripts = { coder: edit('fixed'), reviewer: [reject(finding('Wrong.')), approve()] }
  const repo = openRepo('calculator', scripts, { config: { worktree: { setup: 'touch lock.txt' } } })
  sh(repo, 'echo mine | tee sum.js new.js')
  const run = await repo.warpforge('review', '--worktree', '--fix', '--no-wait')
  expect(repo.world.prompts('reviewer')[0]).toContain('+mine')
  expect(repo.read('sum.js')).toBe('mine\n')
  expect((await repo.warpforge('apply', run.id)).files).toEqual([{ path: 'sum.js', change: 'changed' }])
})

function withSubmodule(repo) {
  const library = repo.world.repo('calculator', { name: 'library' })
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.dir, 'lib')
  repo.commit()
  fs.rmSync(library.dir, { recursive: true })
  return repo
}

test('submodules come from the checkout, and edits in one are named and never pruned', async () => {
  const repo = withSubmodule(repoWhere('cp lib/sum.js copy.js && echo >> lib/sum.js'))
  const run = await repo.run('--worktree')
  const { files, warnings } = await repo.warpforge('apply', run.id)
  expect([files, warnings.join()]).toEqual([
    [{ path: 'copy.js', change: 'added' }],
    expect.stringContaining('stay there: lib'),
  ])
  await repo.warpforge('dismiss', run.id)
  expect((await repo.warpforge('prune', '--older-than', '0')).kept[0].reason).toContain('does not bring, to lib')
  sh(worktreeOf(repo, run), 'git -C lib checkout -q .')
  expect((await repo.warpforge('prune', '--older-than', '0')).removed).toHaveLength(1)
})

test('a start that is refused leaves nothing behind', async () => {
  const repo = withSubmodule(repoWhere('true'))
  repo.git('update-index', '--cacheinfo', `160000,${'1'.repeat(40)},lib`)
  repo.git('commit', '-qm', 'Move the submodule')
  await expectRefusal(repo, ['run', 'Task', '--worktree'], /Submodule lib is out of date/)
  repo.write('.warpforge/workspace.yaml', { name: 'x', worktree: { copy: ['../secret'] } })
  await expectRefusal(repo, ['run', 'Task', '--worktree', '--trust'], /only paths inside the repository/)
  expect(sh(repo, 'find ~/.warpforge/worktrees -mindepth 2; git for-each-ref refs/warpforge')).toBe('')
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1)
})
