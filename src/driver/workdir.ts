import { existsSync } from 'node:fs'
import { Refusal } from '../engine/refusal.ts'
import type { Sighting } from '../engine/run/events.ts'
import type { Run } from '../engine/run/run.ts'
import { tryGit } from '../git/command.ts'
import { changedPaths, diffFiles, type FileDiff } from '../git/diff.ts'
import { mainFolder } from '../git/locations.ts'
import { openRepository, type Repository } from '../git/repository.ts'
import { glanceAt } from '../git/snapshot.ts'
import { checkoutRoot } from '../git/worktrees.ts'

type Glance = Omit<Sighting, 'changed'>

/** The checkout that a run's agents work in. */
export class Workdir {
  readonly repo: Repository
  private idle: Promise<unknown> = Promise.resolve()
  private latest?: { abort: AbortController; glance: Promise<Glance> }
  private lastDiff?: { trees: string; files: Promise<FileDiff[]> }

  constructor(repo: Repository) {
    this.repo = repo
  }

  static async of(repo: Repository, { id, spec }: Run): Promise<Workdir> {
    const root = spec.worktree ?? checkoutRoot(repo, spec.checkout)
    if (!root || !existsSync(root)) {
      throw new Refusal(`The worktree of run ${id} is gone.`, `Its change is still on record: warpforge diff ${id}`)
    }
    if (root === repo.root) return new Workdir(repo)
    // A worktree names its repository by a path, which a move leaves behind.
    const checkout = await openRepository(root).catch(async () => {
      await tryGit(repo.root, ['worktree', 'repair', root])
      return openRepository(root)
    })
    if (checkout.commonDir === repo.commonDir) return new Workdir(checkout)
    throw new Refusal(
      `Run ${id} works in ${root}, which belongs to another copy of this repository.`,
      `Go on with it in ${mainFolder(checkout)}.`,
    )
  }

  /** A snapshot that starts no earlier than this call. One that is still searching the files gives way to it. */
  glance(): Promise<Glance> {
    this.latest?.abort.abort()
    const abort = new AbortController()
    const own = this.idle.then(() => {
      abort.signal.throwIfAborted()
      return glanceAt(this.repo, abort.signal)
    })
    const glance = own.catch((error) =>
      abort.signal.aborted && this.latest ? this.latest.glance : Promise.reject(error),
    )
    this.idle = own.catch(() => {})
    this.latest = { abort, glance }
    return glance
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
