import { existsSync, rmSync } from 'node:fs'
import { originOf } from '../engine/run/change.ts'
import type { Run } from '../engine/run/run.ts'
import { nameSome } from '../engine/text.ts'
import { branchTips, committedAmong } from '../git/committed.ts'
import { mergeChange } from '../git/merge.ts'
import { swapRef } from '../git/refs.ts'
import { openRepository, type Repository } from '../git/repository.ts'
import { snapshot } from '../git/snapshot.ts'
import { checkoutRoot, isLocked, removeWorktree } from '../git/worktrees.ts'
import { DriverLock } from '../state/driver-lock.ts'
import { folderOf, homeOf } from '../state/places.ts'
import { type ListedRun, listRuns, RUN_REFS } from '../state/run-list.ts'
import { loadRun } from '../state/run-store.ts'
import { editsOutsideRun } from './worktree.ts'

export interface Pruned {
  removed: { id: string; worktree: string | null }[]
  /** Runs that are old enough, and stay. */
  kept: { id: string; reason: string }[]
}

/** Whether the run's last tree went into the person's checkout, and was not taken back. */
const wasDelivered = ({ spec, marks, tree }: Run): boolean =>
  !marks.undone && (!spec.worktree || marks.applied === tree)

/** Dismissing is enough for a change that the person has had. One in a worktree must be thrown away there as well. */
const canBeGivenUp = (run: Run): boolean =>
  !run.spec.worktree || wasDelivered(run) || run.marks.undone?.to === originOf(run) || !existsSync(run.spec.worktree)

class Pruner {
  private readonly repo: Repository
  private readonly committed: Set<string>
  private readonly remaining: Set<ListedRun>
  private readonly snapshots = new Map<string, string>()

  constructor(repo: Repository, runs: ListedRun[], committed: Set<string>) {
    this.repo = repo
    this.remaining = new Set(runs)
    this.committed = committed
  }

  /** Gives the worktree that goes with the run. Throws the reason if the run has to stay. */
  async judge(run: Run): Promise<string | null> {
    if (!(await this.isSafeElsewhere(run))) {
      const cure = canBeGivenUp(run) ? 'apply or dismiss it' : 'apply it, or undo and dismiss it'
      throw new Error(`its change is neither in the checkout nor committed; ${cure}`)
    }
    const { worktree = null } = run.spec
    const others = [...this.remaining].filter(({ id }) => id !== run.id)
    const shared = others.some((other) => other.worktree === worktree)
    if (worktree && !shared && existsSync(worktree)) await this.refuseIfUsed(run, worktree, others)
    for (const listed of this.remaining) if (listed.id === run.id) this.remaining.delete(listed)
    return shared ? null : worktree
  }

  private async isSafeElsewhere(run: Run): Promise<boolean> {
    if (originOf(run) === run.tree || this.committed.has(run.id)) return true
    if (run.marks.dismissed && canBeGivenUp(run)) return true
    const home = homeOf(this.repo, run)
    if (home === run.spec.worktree) return false
    const files = this.snapshots.get(home) ?? (await snapshot(await openRepository(home)))
    this.snapshots.set(home, files)
    const { tree, conflicts } = await mergeChange(this.repo, files, originOf(run), run.tree)
    return tree === files && conflicts.length === 0
  }

  private async refuseIfUsed(run: Run, worktree: string, others: ListedRun[]): Promise<void> {
    const guest = others.find(({ checkout }) => checkout && checkoutRoot(this.repo, checkout) === worktree)
    if (guest) throw new Error(`run ${guest.id} was started in its worktree`)
    if (this.repo.root === worktree) throw new Error('you are in its worktree')
    if (isLocked(await openRepository(worktree))) throw new Error('its worktree is locked')
    const edits = await editsOutsideRun(this.repo, run)
    if (edits.length > 0) throw new Error(`${worktree} has later edits, to ${nameSome(edits)}`)
  }
}

async function committedIds(repo: Repository, runs: Run[]): Promise<Set<string>> {
  const changes = runs.map((run) => ({
    ...run,
    begunAt: run.createdAt,
    anyCommitAfter: wasDelivered(run) ? run.updatedAt : Number.POSITIVE_INFINITY,
  }))
  return new Set((await committedAmong(repo, changes, await branchTips(repo))).map(({ id }) => id))
}

/** The ref goes last, so that a prune that was killed is completed by the next. */
async function remove(repo: Repository, { id, spec }: Run, judge: (run: Run) => Promise<string | null>) {
  const lock = await DriverLock.acquire(repo, id, spec.worktree ?? id)
  try {
    const { run, oid } = await loadRun(repo, id)
    if (!run.ending) throw new Error('it was resumed')
    const worktree = await judge(run)
    if (worktree) await removeWorktree(repo, worktree)
    rmSync(folderOf(repo, run), { recursive: true, force: true })
    if (!(await swapRef(repo, RUN_REFS + id, oid))) throw new Error('it changed just now')
    return worktree
  } finally {
    lock.release()
  }
}

/** Removes the finished runs that last worked `ageMs` ago or earlier, unless something would be lost with them. */
export async function pruneRuns(repo: Repository, ageMs: number, dryRun: boolean): Promise<Pruned> {
  const { runs, unreadable } = await listRuns(repo)
  const pruned: Pruned = { removed: [], kept: unreadable.map(({ id, error }) => ({ id, reason: error })) }
  const keep = (id: string) => (error: Error) => void pruned.kept.push({ id, reason: error.message })
  const limit = Date.now() - ageMs
  const old: Run[] = []
  for (const { id } of runs.filter(({ status, createdAt }) => status === 'finished' && createdAt <= limit).reverse()) {
    const stored = await loadRun(repo, id).catch(keep(id))
    if (stored && stored.run.lastStepEndedAt <= limit) old.push(stored.run)
  }
  const pruner = new Pruner(repo, runs, await committedIds(repo, old))
  // Each lock listens for a signal.
  process.setMaxListeners(0)
  for (const run of old) {
    const removal = dryRun ? pruner.judge(run) : remove(repo, run, (latest) => pruner.judge(latest))
    await removal.then((worktree) => pruned.removed.push({ id: run.id, worktree }), keep(run.id))
  }
  return pruned
}
