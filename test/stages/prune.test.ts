import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { expectRefusal, repoWhere, worktreeOf } from './support.ts'

const prune = (repo, ...options) => repo.warpforge('prune', '--older-than', '0s', ...options)
const reasons = async (repo) => (await prune(repo)).kept.map(({ reason }) => reason).join()

test('dismiss takes a finished run off Needs review, and touches no file', async () => {
  const repo = repoWhere('echo > new.txt', { workflow: { stages: [{ id: 'build', checks: [{ approval: 'Yes?' }] }] } })
  const run = await repo.run()
  await expectRefusal(repo, ['dismiss', run.id], /has not finished/)
  expect(await prune(repo)).toMatchObject({ removed: [], kept: [] })
  await repo.answer(run, { answer: 'approve' })
  expect((await repo.cli('list')).stdout).toContain('Needs review')
  expect((await repo.warpforge('dismiss')).id).toBe(run.id)
  expect((await repo.cli('list')).stdout).not.toContain('Needs review')
  expect(repo.has('new.txt')).toBe(true)
})

test('prune removes the ref, folder and worktree of an old run, and its verdict still counts', async () => {
  const repo = repoWhere('echo > new.txt')
  const { id, workdir } = await repo.run('--worktree')
  await repo.warpforge('apply', id)
  repo.commit()
  await expectRefusal(repo, ['prune', '--older-than', '30'], /not an age/)
  expect((await repo.cli('prune')).stdout).toBe('No finished run is older than 30d.\n')
  const left = () => [
    existsSync(workdir),
    repo.has(`.warpforge/runs/${id}`),
    !!repo.git('for-each-ref', 'refs/warpforge/runs'),
  ]
  expect((await prune(repo, '--dry-run')).removed).toEqual([{ id, worktree: workdir }])
  expect(left()).toEqual([true, true, true])
  expect((await prune(repo)).removed).toEqual([{ id, worktree: workdir }])
  expect(left()).toEqual([false, false, false])
  expect(repo.git('worktree', 'list')).not.toContain(id)
  repo.git('gc', '-q', '--prune=now')
  expect((await repo.cli('verify')).code).toBe(0)
})

test('a change that was not applied stays, even if dismissed, until it is undone as well', async () => {
  const repo = repoWhere('echo > new.txt')
  const { id, workdir } = await repo.run('--worktree')
  await repo.warpforge('dismiss', id)
  expect(await reasons(repo)).toMatch(/neither in the checkout nor committed; apply it/)
  expect(existsSync(`${workdir}/new.txt`)).toBe(true)
  await repo.warpforge('undo', id)
  expect((await prune(repo)).removed).toHaveLength(1)
})

test('a run in the checkout stays while its record is the only copy of its change', async () => {
  const repo = repoWhere('echo > new.txt')
  const { id } = await repo.run()
  repo.git('clean', '-qf')
  expect(await reasons(repo)).toMatch(/dismiss it/)
  await repo.warpforge('apply', id)
  expect((await prune(repo)).removed).toEqual([{ id, worktree: null }])
  expect(repo.has('new.txt')).toBe(true)
})

test('a worktree stays while it is locked, has later edits, or is where another run was started', async () => {
  const repo = repoWhere(['echo > new.txt', 'echo > inner.txt'])
  const run = await repo.run('--worktree')
  const worktree = worktreeOf(repo, run)
  await repo.warpforge('apply', run.id)
  repo.git('worktree', 'lock', run.workdir)
  expect(await reasons(repo)).toMatch(/locked/)
  repo.git('worktree', 'unlock', run.workdir)
  worktree.write('later.txt', 'mine')
  expect(await reasons(repo)).toMatch(/later edits, to later.txt/)
  const inner = await worktree.run('--worktree')
  expect(await reasons(repo)).toContain(`${inner.id} was started in its worktree`)
})

test("a fork's worktree goes only with the last run that uses it", async () => {
  const repo = repoWhere(['echo 1 > new.txt', 'echo 2 > new.txt'])
  const { id, workdir } = await repo.run('--worktree')
  await repo.warpforge('apply', id)
  repo.commit()
  const fork = await repo.warpforge('fork', id, 'Again', '--no-wait')
  expect((await repo.warpforge('apply', fork.id)).approved).toBe(true)
  await repo.warpforge('undo', fork.id)
  expect((await prune(repo)).removed).toEqual([{ id, worktree: null }])
  await repo.warpforge('apply', fork.id)
  expect((await prune(repo)).removed).toEqual([{ id: fork.id, worktree: workdir }])
})
