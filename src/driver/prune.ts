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

/** Removes a run's files, and gives the worktree among them. Throws the reason if the run has to stay. */
async function clear(
  repo: Repository,
  { tree }: ListedRun,
  { run }: StoredRun,
  pruner: Pruner,
): Promise<string | null> {
  if (!run.ending || run.tree !== tree) throw new Error('it was resumed')
  const worktree = await pruner.judge(run)
  if (worktree) await removeWorktree(repo, worktree)
  rmSync(folderOf(repo, run), { recursive: true, force: true })
  return worktree
}

/** The refs go last, so that a prune that was killed is completed by the next. */
async function pruneBatch(repo: Repository, runs: ListedRun[], pruner: Pruner, dryRun: boolean): Promise<Pruned> {
  const preloaded = await preloadRuns(
    repo,
    runs.map(({ id }) => id),
  )
  const cleared: { id: string; name: string; oid?: string; worktree: string | null }[] = []
  const kept: Pruned['kept'] = []
  for (const listed of runs) {
    const { id, worktree: workdir } = listed
    let lock: DriverLock | undefined
    try {
      // No driver may be at work in a worktree while it is judged and removed.
      if (workdir && !dryRun) lock = await DriverLock.acquire(repo, id, workdir)
      const stored = await (lock ? loadRun(repo, id) : preloaded(id))
      const worktree = await (dryRun ? pruner.judge(stored.run) : clear(repo, listed, stored, pruner))
      cleared.push({ id, name: RUN_REFS + id, oid: stored.oid, worktree })
    } catch (error) {
      kept.push({ id, reason: (error as Error).message })
    } finally {
      lock?.release()
    }
  }
  const moved = dryRun ? [] : await deleteRefs(repo, cleared)
  return {
    removed: cleared.filter((run) => !moved.includes(run)).map(({ id, worktree }) => ({ id, worktree })),
    kept: [...kept, ...moved.map(({ id }) => ({ id, reason: 'it changed just now' }))],
  }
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
