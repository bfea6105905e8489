import { randomInt } from 'node:crypto'
import { createRun } from '../engine/run/create.ts'
import { slugOf } from '../engine/run/task.ts'
import { openRepository, type Repository } from '../git/repository.ts'
import { DriverLock } from '../state/driver-lock.ts'
import { rememberRepository } from '../state/repositories.ts'
import { draftRun } from '../state/run-save.ts'
import type { Prepared } from './prepare.ts'
import { RunHandle } from './run-handle.ts'
import { type Driving, underLock } from './take.ts'
import { Workdir } from './workdir.ts'

// Without the letters that are easily read as digits.
const ALPHABET = '23456789abcdefghjkmnpqrstuvwxyz'

const newId = (task: string): string =>
  `${slugOf(task)}-${Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('')}`

export async function startRun(repo: Repository, prepared: Prepared): Promise<Driving> {
  const id = newId(prepared.spec.task)
  if (!prepared.ownWorktree) return startIn(repo, id, prepared, prepared.spec.worktree)
  const { inNewWorktree } = await import('./worktree.ts')
  return inNewWorktree(repo, id, prepared.spec, (worktree) => startIn(repo, id, prepared, worktree))
}

/** Takes the working directory and its first snapshot. The run is saved with its first transition. */
async function startIn(repo: Repository, id: string, prepared: Prepared, worktree?: string): Promise<Driving> {
  const { fixes, group, brief, attachments } = prepared
  const spec = { ...prepared.spec, worktree }
  const workdir = new Workdir(worktree ? await openRepository(worktree) : repo)
  const lock = await DriverLock.acquire(repo, id, workdir.repo.root)
  return underLock(lock, async () => {
    const { tree, branch } = await workdir.glance()
    const run = createRun({ id, spec, base: prepared.base ?? tree, tree, branch, fixes, group, brief, at: Date.now() })
    rememberRepository(repo)
    return { handle: new RunHandle(repo, await draftRun(repo, run, attachments)), workdir, lock }
  })
}
