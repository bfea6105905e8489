import { chmodSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openRepository } from '../../src/git/repository.ts'
import { snapshot } from '../../src/git/snapshot.ts'
import { storeVerdict } from '../../src/state/verdicts.ts'
import { CLI, PROJECT } from '../support/paths.ts'
import { openRepo } from '../support/world.ts'
import { bare, clone, ok, refused } from './support.ts'

const VERDICT = {
  run: 'first',
  task: 'Add subtraction',
  workflow: 'review-loop',
  at: 1,
  rounds: 1,
  checks: [],
  reviewers: [{ name: 'reviewer', verdict: 'approved' }],
  approvals: [],
  waivers: [],
}

/** Edits files and stores the verdict on that change, as an approved run does. */
async function approve(repo, files, fields = {}) {
  const git = await openRepository(repo.dir)
  const base = await snapshot(git)
  for (const [path, text] of Object.entries(files)) repo.write(path, text)
  const verdict = { ...VERDICT, base, tree: await snapshot(git), ...fields }
  await storeVerdict(git, verdict)
  return verdict
}

const verify = (repo, ...args) => repo.warpforge('verify', ...args)
const notesLog = (repo) => repo.git('log', '-1', '--notes=warpforge/verdicts')
const runsOf = ({ verdicts }) => verdicts.map(({ run }) => run)

test.each(['sha1', 'sha256'])('a verdict follows its tree into a %s commit, and no further', async (format) => {
  const repo = openRepo('calculator', {}, { init: [`--object-format=${format}`] })
  const waivers = [{ id: 'F1', description: 'Slow', reason: 'Rarely run' }]
  await approve(repo, { a: '1', b: '1' }, { waivers, reviewers: [{ name: 'critic', verdict: 'abstained' }] })
  expect(await verify(repo)).toMatchObject({ exitCode: 1, status: 'never_reviewed' })
  repo.commit()
  repo.git('commit', '-q', '--amend', '-m', 'Only the message changes')
  const { stdout } = await ok(repo, 'verify')
  for (const text of [stdout, notesLog(repo)]) {
    expect(text).toMatch(/run first[\s\S]*no checks ran\s+Reviewer critic: abstained\s+Waived F1: Slow \(Rarely run\)/)
  }
  repo.write('b', 'slipped in')
  repo.git('-c', 'notes.rewriteRef=refs/notes/warpforge/verdicts', 'commit', '-qa', '--amend', '--no-edit')
  expect(await verify(repo)).toMatchObject({ exitCode: 1, status: 'files_differ', files: ['b'] })
})

test('F25: a squash stays approved, and a rebase finds the verdicts without counting them', async () => {
  const lines = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n'
  const repo = openRepo('calculator', {}, { files: { a: lines } })
  repo.git('switch', '-qc', 'topic')
  await approve(repo, { a: `${lines}eight\n` })
  repo.commit()
  await approve(repo, { b: '2' }, { run: 'second' })
  repo.commit()
  repo.git('switch', '-qc', 'squashed')
  repo.git('reset', '-q', '--soft', 'main')
  repo.commit()
  const squashed = await verify(repo, '--base', 'main')
  expect([squashed.exitCode, runsOf(squashed)]).toEqual([0, ['second', 'first']])

  repo.git('switch', '-q', 'main')
  repo.write('a', `zero\n${lines}`)
  repo.commit()
  expect((await verify(repo, 'topic', '--base', 'main')).exitCode).toBe(0)
  repo.git('rebase', '-q', 'main', 'topic')
  repo.git('branch', '-qD', 'squashed')
  repo.git('reflog', 'expire', '--expire=now', '--all')
  repo.git('gc', '-q', '--prune=now')
  const rebased = await verify(repo, '--base', 'main')
  expect([rebased.exitCode, rebased.status, runsOf(rebased)]).toEqual([1, 'same_patch', ['second', 'first']])
  expect((await repo.cli('verify', 'HEAD~')).stdout).toMatch(
    /run first approved the same patch on another base.*\n.*review --base/,
  )
})

test('a commit that was rebased and then edited differs in the edited files', async () => {
  const repo = openRepo('calculator')
  repo.git('switch', '-qc', 'topic')
  await approve(repo, { a: '1', b: '1' })
  repo.commit()
  repo.git('switch', '-q', 'main')
  repo.write('upstream', '1')
  repo.commit()
  repo.git('rebase', '-q', 'main', 'topic')
  for (const files of [['b'], ['a', 'b']]) {
    repo.write(files[0], 'edited')
    repo.git('commit', '-qa', '--amend', '--no-edit')
    for (const options of [[], ['--base', 'main']])
      expect(await verify(repo, ...options)).toMatchObject({ exitCode: 1, status: 'files_differ', files })
  }
})

test('what no verdict covers breaks the chain', async () => {
  const repo = openRepo('calculator')
  repo.git('switch', '-qc', 'topic')
  repo.write('mine', 'uncommitted and unreviewed')
  await approve(repo, { a: '1' })
  repo.commit()
  expect(await verify(repo)).toMatchObject({ exitCode: 1, status: 'gap', files: ['mine'] })
  await approve(repo, { b: '1' }, { run: 'second' })
  repo.commit()
  expect((await verify(repo)).exitCode).toBe(0)
  expect(await verify(repo, '--base', 'main')).toMatchObject({ exitCode: 1, status: 'gap', files: ['mine'] })
  repo.write('b', 'by hand')
  repo.commit()
  expect(await verify(repo)).toMatchObject({ exitCode: 1, status: 'never_reviewed' })
  expect(await verify(repo, '--base', 'HEAD')).toMatchObject({ exitCode: 1, status: 'no_change' })
  expect(await refused(repo, 'verify', 'nowhere')).toContain('names no commit')
})

test('a shallow clone fetches the verdicts, and gets none of the code that was not committed', async () => {
  const repo = openRepo('calculator')
  const remote = bare(repo.world)
  repo.git('remote', 'add', 'origin', remote.dir)
  repo.git('switch', '-qc', 'topic')
  await approve(repo, { a: '1' })
  repo.commit()
  repo.git('switch', '-qc', 'partial')
  const { tree } = await approve(repo, { b: 'public', c: 'held back' }, { run: 'second' })
  repo.git('add', 'b')
  repo.git('commit', '-qm', 'Part of it')
  repo.git('push', '-q', '--all')
  await ok(repo, 'sync')
  for (const oid of [tree, repo.git('hash-object', 'c')]) expect(() => remote.git('cat-file', '-e', oid)).toThrow()

  expect((await verify(clone(remote, 'ci', '--depth=1', '-b', 'topic'))).exitCode).toBe(0)
  const single = clone(remote, 'ci-single', '--depth=1', '-b', 'topic')
  single.git('fetch', '-q', 'origin', 'main:refs/remotes/origin/main')
  expect((await verify(single, 'HEAD', '--base', 'origin/main')).exitCode).toBe(0)
  const all = clone(remote, 'ci-all', '--depth=1', '--no-single-branch', '-b', 'topic')
  expect((await verify(all, '--base', 'origin/main')).exitCode).toBe(0)
  expect(await verify(all, 'origin/partial')).toMatchObject({ exitCode: 1, status: 'files_differ', files: ['c'] })
})

test('the documented pre-push hook lets only approved commits through, and does not stop sync', async () => {
  const repo = openRepo('calculator')
  repo.git('remote', 'add', 'origin', bare(repo.world).dir)
  repo.git('push', '-qu', 'origin', 'main')
  const [hook] = readFileSync(join(PROJECT, 'docs/verify.md'), 'utf8').match(/^#!\/bin\/sh\n[^`]*/m)
  repo.write('.git/hooks/pre-push', hook.replace('warpforge', `"${process.execPath}" "${CLI}"`))
  chmodSync(join(repo.dir, '.git/hooks/pre-push'), 0o755)
  await approve(repo, { a: '1' })
  repo.commit()
  repo.git('push', '-q')
  repo.write('a', '2')
  repo.commit()
  expect(() => repo.git('push', '-q')).toThrow()
  await ok(repo, 'sync')
})

test('twenty verdicts at once are all stored, once', async () => {
  const repo = openRepo('calculator')
  const verdict = await approve(repo, { a: '1' })
  const git = await openRepository(repo.dir)
  await Promise.all(Array.from({ length: 20 }, (_, n) => storeVerdict(git, { ...verdict, run: `run-${n}` })))
  const tip = repo.git('rev-parse', 'refs/notes/warpforge/verdicts')
  await storeVerdict(git, { ...verdict, at: 2 })
  expect(repo.git('rev-parse', 'refs/notes/warpforge/verdicts')).toBe(tip)
  expect(repo.git('notes', '--ref=warpforge/verdicts', 'show', verdict.tree).match(/^Approved by/gm)).toHaveLength(21)
  expect(repo.git('fsck', '--no-dangling', '--strict')).toBe('')
})

test('text in a task is never read as a verdict, nor is a note of a newer version', async () => {
  const repo = openRepo('calculator')
  const before = repo.git('rev-parse', 'HEAD^{tree}')
  repo.write('mine', 'unreviewed')
  repo.write('a', '1')
  const tree = await snapshot(await openRepository(repo.dir))
  const line = (format) => `Warpforge-Verdict: ${JSON.stringify({ ...VERDICT, base: before, tree, format })}`
  repo.write('a', '0')
  await approve(repo, { a: '1' }, { task: `Quoting a note\n\n${line(1)}\n\u001b[2J` })
  repo.commit()
  repo.git('notes', '--ref=warpforge/verdicts', 'append', '-m', line(2), tree)
  expect(await verify(repo)).toMatchObject({ exitCode: 1, status: 'gap', warnings: [expect.stringContaining('newer')] })
  expect(notesLog(repo)).not.toContain('\u001b')
})

test('F24, F26, F28: verdicts from two clones both reach origin, and no other remote', async () => {
  const one = openRepo('calculator')
  const [origin, mirror] = [bare(one.world), bare(one.world, 'public.git')]
  one.git('remote', 'add', 'origin', origin.dir)
  one.git('remote', 'add', 'public', mirror.dir)
  one.git('push', '-q', 'origin', 'main')
  const two = clone(origin, 'two')
  for (const [run, repo] of Object.entries({ one, two })) {
    await approve(repo, { a: 'the same tree' }, { run })
    repo.commit(run)
  }
  one.git('push', '-qu', 'public', 'main')
  one.world.env.HOME = one.world.dir
  one.git('config', 'user.useConfigOnly', 'true')
  await Promise.all([ok(one, 'sync'), ok(two, 'sync')])
  for (const repo of [one, two]) {
    await ok(repo, 'sync')
    expect(
      notesLog(repo)
        .match(/Approved by run \w+/g)
        .sort(),
    ).toEqual(['Approved by run one', 'Approved by run two'])
  }
  expect(mirror.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main')
  expect(one.git('for-each-ref', 'refs/warpforge')).toBe('')
})
