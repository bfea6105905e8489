import { existsSync } from 'node:fs'
import { Refusal } from '../engine/refusal.ts'
import type { Sighting } from '../engine/run/events.ts'
import type { Run } from '../engine/run/run.ts'
import { changedPaths, diffFiles, type FileDiff } from '../git/diff.ts'
import { currentBranch, openRepository, type Repository } from '../git/repository.ts'
import { snapshot } from '../git/snapshot.ts'
import { checkoutRoot } from '../git/worktrees.ts'

type Glance = Omit<Sighting, 'changed'>

/** The checkout that a run's agents work in. */
export class Workdir {
  readonly repo: Repository
  private current: Promise<unknown> = Promise.resolve()
  private next?: Promise<Glance>
  private lastDiff?: { trees: string; files: Promise<FileDiff[]> }

  constructor(repo: Repository) {
    this.repo = repo
  }

  static async of(repo: Repository, { id, spec }: Run): Promise<Workdir> {
    const root = spec.worktree ?? checkoutRoot(repo, spec.checkout)
    if (!root || !existsSync(root)) {
      throw new Refusal(`The worktree of run ${id} is gone.`, `Its change is still on record: warpforge diff ${id}`)
    }
    return new Workdir(root === repo.root ? repo : await openRepository(root))
  }

  /** A snapshot that starts no earlier than this call. Those who ask while one is under way share the next. */
  glance(): Promise<Glance> {
    if (this.next) return this.next
    const next = this.current.then(async () => {
      this.next = undefined
      const [tree, branch] = await Promise.all([snapshot(this.repo), currentBranch(this.repo)])
      return { tree, branch }
    })
    this.next = next
    this.current = next.catch(() => {})
    return next
  }

  /** With the paths that differ from `expected`, if it is given. */
  async look(expected?: string): Promise<Sighting> {
    const glance = await this.glance()
    return { ...glance, changed: expected ? await changedPaths(this.repo, expected, glance.tree) : [] }
  }

  /** The reviewers of a panel share one diff. */
  diff(from: string, to: string): Promise<FileDiff[]> {
    const trees = `${from} ${to}`
    if (this.lastDiff?.trees !== trees) {
      this.lastDiff = { trees, files: diffFiles(this.repo, from, to) }
      this.lastDiff.files.catch(() => Object.assign(this, { lastDiff: undefined }))
    }
    return this.lastDiff.files
  }
}
