import { rmSync } from 'node:fs'
import { branchTips, committedAmong } from '../git/committed.ts'
import { deleteRefs } from '../git/refs.ts'
import type { Repository } from '../git/repository.ts'
import { removeWorktree } from '../git/worktrees.ts'
import { DriverLock } from '../state/driver-lock.ts'
import { asChange } from '../state/needs-review.ts'
import { folderOf } from '../state/places.ts'
import { type ListedRun, listRuns, RUN_REFS } from '../state/run-list.ts'
import { loadRun, preloadRuns, type StoredRun } from '../state/run-store.ts'
import { findOrphans } from './orphans.ts'
import { Pruner } from './pruner.ts'

export interface Pruned {
  removed: { id: string; worktree: string | null }[]
  /** Runs that are old enough, and stay. */
  kept: { id: string; reason: string }[]
}

const BATCH = 200

interface Judged extends StoredRun {
  name: string
  worktree: string | null
}

/** A folder goes only after its ref, as a run that was resumed meanwhile must keep its transcripts. */
async function drop(repo: Repository, runs: Judged[], { removed, kept }: Pruned): Promise<void> {
  const moved = await deleteRefs(repo, runs)
  for (const judged of runs) {
    const { run, worktree } = judged
    try {
      if (moved.includes(judged)) throw new Error('it changed just now')
      rmSync(folderOf(repo, run), { recursive: true, force: true })
      removed.push({ id: run.id, worktree })
    } catch (error) {
      kept.push({ id: run.id, reason: (error as Error).message })
    }
  }
}

async function pruneBatch(repo: Repository, runs: ListedRun[], pruner: Pruner, dryRun: boolean): Promise<Pruned> {
  const preloaded = await preloadRuns(
    repo,
    runs.map(({ id }) => id),
  )
  const pruned: Pruned = { removed: [], kept: [] }
  const due: Judged[] = []
  for (const { id, tree, worktree: workdir } of runs) {
    let lock: DriverLock | undefined
    try {
      // No driver may be at work in a worktree while it is judged and removed.
      if (workdir && !dryRun) lock = await DriverLock.acquire(repo, id, workdir)
      const stored = await (lock ? loadRun(repo, id) : preloaded(id))
      if (!stored.run.ending || stored.run.tree !== tree) throw new Error('it was resumed')
      const worktree = await pruner.judge(stored.run)
      if (lock && worktree) await removeWorktree(repo, worktree)
      if (dryRun) pruned.removed.push({ id, worktree })
      else due.push({ ...stored, name: RUN_REFS + id, worktree })
      // Under the lock, or the run could be resumed in a shared worktree that is no longer kept for it.
      if (lock) await drop(repo, due.splice(0), pruned)
    } catch (error) {
      pruned.kept.push({ id, reason: (error as Error).message })
    } finally {
      lock?.release()
    }
  }
  await drop(repo, due, pruned)
  return pruned
}

/** Removes the finished runs that last worked `ageMs` ago or earlier, unless something would be lost with them. */
export async function pruneRuns(repo: Repository, ageMs: number, dryRun: boolean): Promise<Pruned> {
  const { runs, unreadable } = await listRuns(repo)
  const pruned: Pruned = { removed: [], kept: unreadable.map(({ id, error }) => ({ id, reason: error })) }
  const limit = Date.now() - ageMs
  // The oldest first, so that a shared worktree is judged by the run that left it as it is.
  const old = runs.filter(({ status, lastStepEndedAt }) => status === 'finished' && lastStepEndedAt <= limit).reverse()
  const pruner = new Pruner(repo, runs, await committedAmong(repo, old.map(asChange), await branchTips(repo)))
  // Each lock listens for a signal.
  process.setMaxListeners(0)
  for (let start = 0; start < old.length; start += BATCH) {
    const { removed, kept } = await pruneBatch(repo, old.slice(start, start + BATCH), pruner, dryRun)
    pruned.removed.push(...removed)
    pruned.kept.push(...kept)
  }
  for (const orphan of await findOrphans(repo, { runs, unreadable })) {
    if (!dryRun) await removeWorktree(repo, orphan.worktree)
    pruned.removed.push(orphan)
  }
  return pruned
}
