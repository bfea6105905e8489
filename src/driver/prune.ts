import { existsSync, rmSync } from 'node:fs'
import { firstTree, originOf, wasDelivered, wasTakenBack } from '../engine/run/change.ts'
import type { Run } from '../engine/run/run.ts'
import { successors } from '../engine/run/summary.ts'
import { nameSome } from '../engine/text.ts'
import { branchTips, committedAmong } from '../git/committed.ts'
import { holdsChange } from '../git/merge.ts'
import { swapRef } from '../git/refs.ts'
import { openRepository, type Repository } from '../git/repository.ts'
import { snapshot } from '../git/snapshot.ts'
import { checkoutRoot, hasStrayCommits, isLocked, removeWorktree } from '../git/worktrees.ts'
import { DriverLock } from '../state/driver-lock.ts'
import { asChange } from '../state/needs-review.ts'
import { folderOf, homeOf } from '../state/places.ts'
import { type ListedRun, listRuns, RUN_REFS } from '../state/run-list.ts'
import { loadRun } from '../state/run-store.ts'
import { findOrphans } from './orphans.ts'
import { Workdir } from './workdir.ts'
import { strandedEdits } from './worktree.ts'

export interface Pruned {
  removed: { id: string; worktree: string | null }[]
  /** Runs that are old enough, and stay. */
  kept: { id: string; reason: string }[]
}

class Pruner {
  private readonly repo: Repository
  private readonly committed: Set<string>
  private readonly remaining: Set<ListedRun>
  private readonly forks: Map<string, string>
  private readonly snapshots = new Map<string, string>()

  constructor(repo: Repository, runs: ListedRun[], committed: ListedRun[]) {
    this.repo = repo
    this.remaining = new Set(runs)
    this.forks = successors(runs)
    this.committed = new Set(committed.map(({ id }) => id))
  }

  /** Gives the worktree that goes with the run. Throws the reason if the run has to stay. */
  async judge(run: Run): Promise<string | null> {
    if (originOf(run) !== run.tree && !(await this.isSafeElsewhere(run))) {
      const cure = (await this.canBeGivenUp(run)) ? 'apply or dismiss it' : 'apply it, or undo and dismiss it'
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
    if (originOf(run) === run.tree) return false
    if (this.committed.has(run.id) || (run.marks.dismissed && (await this.canBeGivenUp(run)))) return true
    const home = homeOf(this.repo, run)
    if (home !== run.spec.worktree && (await holdsChange(this.repo, await this.filesIn(home), originOf(run), run.tree)))
      return true
    const forkId = this.forks.get(run.id)
    const fork = forkId ? (await loadRun(this.repo, forkId)).run : undefined
    return fork !== undefined && firstTree(fork) === run.tree && this.isSafeElsewhere(fork)
  }

  /** Dismissing is enough for a change that the person has had. One in a worktree must be gone from there as well. */
  private async canBeGivenUp(run: Run): Promise<boolean> {
    const { worktree } = run.spec
    if (!worktree || wasDelivered(run) || wasTakenBack(run) || this.forks.has(run.id)) return true
    return !existsSync(worktree) || (await this.filesIn((await Workdir.of(this.repo, run)).repo.root)) === originOf(run)
  }

  private async filesIn(root: string): Promise<string> {
    const files = this.snapshots.get(root) ?? (await snapshot(await openRepository(root)))
    this.snapshots.set(root, files)
    return files
  }

  private async refuseIfUsed(run: Run, path: string, others: ListedRun[]): Promise<void> {
    const guest = others.find(({ checkout }) => checkout && checkoutRoot(this.repo, checkout) === path)
    if (guest) throw new Error(`run ${guest.id} was started in its worktree`)
    if (this.repo.root === path) throw new Error('you are in its worktree')
    const worktree = (await Workdir.of(this.repo, run)).repo
    if (isLocked(worktree)) throw new Error('its worktree is locked')
    const edits = await strandedEdits(this.repo, run)
    if (edits.length > 0) throw new Error(`${path} has edits that \`apply\` does not bring, to ${nameSome(edits)}`)
    if (await hasStrayCommits(worktree, run.lastStepEndedAt))
      throw new Error(`${path} has later commits that are on no branch`)
  }
}

/** The ref goes last, so that a prune that was killed is completed by the next. */
async function remove(
  repo: Repository,
  { id, tree, worktree: workdir }: ListedRun,
  pruner: Pruner,
): Promise<string | null> {
  const lock = await DriverLock.acquire(repo, id, workdir ?? id)
  try {
    const { run, oid } = await loadRun(repo, id)
    if (!run.ending || run.tree !== tree) throw new Error('it was resumed')
    const worktree = await pruner.judge(run)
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
  // The oldest first, so that a shared worktree is judged by the run that left it as it is.
  const old = runs.filter(({ status, lastStepEndedAt }) => status === 'finished' && lastStepEndedAt <= limit).reverse()
  const pruner = new Pruner(repo, runs, await committedAmong(repo, old.map(asChange), await branchTips(repo)))
  // Each lock listens for a signal.
  process.setMaxListeners(0)
  for (const run of old) {
    const removal = dryRun
      ? loadRun(repo, run.id).then((stored) => pruner.judge(stored.run))
      : remove(repo, run, pruner)
    await removal.then((worktree) => pruned.removed.push({ id: run.id, worktree }), keep(run.id))
  }
  for (const orphan of await findOrphans(repo, { runs, unreadable })) {
    if (!dryRun) await removeWorktree(repo, orphan.worktree)
    pruned.removed.push(orphan)
  }
  return pruned
}
