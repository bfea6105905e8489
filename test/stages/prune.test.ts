import { chmodSync, cpSync, existsSync, readdirSync, renameSync, utimesSync } from 'node:fs'
import { expect, test } from 'vitest'
import { CLI } from '../support/paths.ts'
import { Repo } from '../support/world.ts'
import { expectRefusal, lines, repoWhere, sh, worktreeOf } from './support.ts'

const prune = (repo, ...options) => repo.warpforge('prune', '--older-than', '0s', ...options)
const sections = async (repo) => (await repo.warpforge('list')).map(({ section }) => section)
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

test('a run leaves Needs review when it is undone, or committed with a touch-up or among other edits', async () => {
  const repo = repoWhere(['echo 1 > new.txt', 'echo three | cat - long > t; mv t long'], { files: { long: lines() } })
  const { id } = await repo.run('--worktree')
  await repo.warpforge('apply')
  await repo.warpforge('undo')
  expect(await sections(repo)).toEqual(['done'])
  await repo.warpforge('undo', id)
  expect(await sections(repo)).toEqual(['needs_review'])
  const commitLater = (minutes) => {
    repo.world.env.GIT_COMMITTER_DATE = new Date(Date.now() + minutes * 60_000).toISOString()
    repo.commit()
  }
  repo.write('new.txt', 'touched up')
  commitLater(1)
  expect(await sections(repo)).toEqual(['done'])

  const second = await repo.run('--worktree')
  repo.write('long', lines({ 20: 'mine' }))
  commitLater(2)
  expect(await sections(repo)).toEqual(['needs_review', 'done'])
  repo.write('long', `three\n${lines({ 20: 'mine' })}`)
  commitLater(3)
  expect(await sections(repo)).toEqual(['done', 'done'])
  expect((await prune(repo)).removed.map((run) => run.id)).toEqual([id, second.id])
})

test('a fork stands for the run that it carried on, in Needs review and in prune', async () => {
  const repo = repoWhere(['echo 1 > new.txt', 'echo 2 > new.txt'])
  const { id } = await repo.run('--worktree')
  const fork = await repo.warpforge('fork', id, '--no-wait')
  expect(await sections(repo)).toEqual(['needs_review', 'done'])
  expect((await prune(repo)).removed).toEqual([])
  await repo.warpforge('apply', fork.id)
  expect((await prune(repo)).removed.map((run) => run.id)).toEqual([id, fork.id])
})

test("a copy of the repository leaves the original's worktree alone, and one that moved keeps it", async () => {
  const repo = repoWhere('echo > new.txt')
  const { id, workdir } = await repo.run('--worktree')
  const [copy, moved] = ['copy', 'moved'].map((name) => new Repo(repo.world, `${repo.dir}-${name}`))
  cpSync(repo.dir, copy.dir, { recursive: true })
  expect((await copy.warpforge('apply')).approved).toBe(true)
  expect(await reasons(copy)).toMatch(/another copy/)
  renameSync(repo.dir, moved.dir)
  expect((await moved.warpforge('apply')).approved).toBe(true)
  expect((await prune(moved)).removed).toEqual([{ id, worktree: workdir }])
})

test('a worktree that no run names goes, unless it is new or has edits', async () => {
  const repo = repoWhere(['true', 'echo > new.txt', 'true'])
  const runs = [await repo.run('--worktree'), await repo.run('--worktree'), await repo.run('--worktree')]
  for (const { id } of runs) repo.git('update-ref', '-d', `refs/warpforge/runs/${id}`)
  for (const { workdir } of runs.slice(0, 2)) utimesSync(workdir, 1, 1)
  await prune(repo)
  expect(runs.map(({ workdir }) => existsSync(workdir))).toEqual([false, true, true])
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

  const cleaned = await repo.run('--worktree')
  worktreeOf(repo, cleaned).git('clean', '-qf')
  expect(await reasons(repo)).toMatch(/apply or dismiss it/)
  await repo.warpforge('dismiss')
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

test('a worktree stays while it is locked, has later edits or commits, or is where another run was started', async () => {
  const repo = repoWhere(['echo > new.txt', 'echo > inner.txt'])
  const run = await repo.run('--worktree')
  const worktree = worktreeOf(repo, run)
  await repo.warpforge('apply', run.id)
  repo.git('worktree', 'lock', run.workdir)
  expect(await reasons(repo)).toMatch(/locked/)
  repo.git('worktree', 'unlock', run.workdir)
  worktree.write('later.txt', 'mine')
  expect(await reasons(repo)).toMatch(/does not bring, to later.txt/)
  repo.world.env.GIT_COMMITTER_DATE = new Date(Date.now() + 60_000).toISOString()
  sh(worktree, 'git add later.txt && git commit -qm Mine && rm later.txt')
  expect(await reasons(repo)).toMatch(/later commits that are on no branch/)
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

test('a run that is resumed while prune judges it keeps its transcripts', async () => {
  const repo = repoWhere(['echo 1 > new.txt', 'echo 2 > new.txt'])
  const { id } = await repo.run()
  const { dir, env } = repo.world
  const resume = `"${process.execPath}" "${CLI}" resume ${id} --note Again --no-wait >/dev/null 2>&1`
  repo.write('../bin/git', `#!/bin/sh\nPATH='${env.PATH}'\ncase "$*" in *write-tree*) ${resume} ;; esac\nexec git "$@"`)
  chmodSync(`${dir}/bin/git`, 0o755)
  const files = () => readdirSync(`${repo.dir}/.warpforge/runs/${id}`)
  const before = files()
  const { done } = repo.start(['prune', '--older-than', '0s'], { env: { PATH: `${dir}/bin:${env.PATH}` } })
  expect((await done).stdout).toContain('it changed just now')
  expect(files()).toEqual(expect.arrayContaining(before))
})
