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

/** Takes the working directory and its first snapshot. The run is saved with its first transition. */
export async function startRun(repo: Repository, prepared: Prepared): Promise<Driving> {
  const { fixes, group, brief, attachments } = prepared
  const id = newId(prepared.spec.task)
  const worktree = prepared.ownWorktree
    ? await (await import('./worktree.ts')).createWorktree(repo, id, prepared.spec)
    : prepared.spec.worktree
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
