// Whether a finished run can go without anything being lost.
import { existsSync } from 'node:fs'
import { firstTree, originOf, wasDelivered, wasTakenBack } from '../engine/run/change.ts'
import type { Run } from '../engine/run/run.ts'
import { successors } from '../engine/run/summary.ts'
import { nameSome } from '../engine/text.ts'
import { holdsChange } from '../git/merge.ts'
import { openRepository, type Repository } from '../git/repository.ts'
import { snapshot } from '../git/snapshot.ts'
import { checkoutRoot, hasStrayCommits, isLocked } from '../git/worktrees.ts'
import { homeOf } from '../state/places.ts'
import type { ListedRun } from '../state/run-list.ts'
import { loadRun } from '../state/run-store.ts'
import { Workdir } from './workdir.ts'
import { strandedEdits } from './worktree.ts'

export class Pruner {
  private readonly repo: Repository
  private readonly committed: Set<string>
  private readonly remaining: Map<string, ListedRun>
  private readonly forks: Map<string, string>
  private readonly snapshots = new Map<string, string>()

  constructor(repo: Repository, runs: ListedRun[], committed: ListedRun[]) {
    this.repo = repo
    this.remaining = new Map(runs.map((run) => [run.id, run]))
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
    const others = worktree ? [...this.remaining.values()].filter(({ id }) => id !== run.id) : []
    const shared = others.some((other) => other.worktree === worktree)
    if (worktree && !shared && existsSync(worktree)) await this.refuseIfUsed(run, worktree, others)
    this.remaining.delete(run.id)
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
