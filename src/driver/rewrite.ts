// The part that `apply` and `undo` share: changing a checkout's files so that nothing can be lost.
import { rmSync } from 'node:fs'
import { Refusal } from '../engine/refusal.ts'
import type { Rewritten } from '../engine/run/rewritten.ts'
import { nameSome } from '../engine/text.ts'
import { changedSubmodules } from '../git/changes.ts'
import { FileSwap } from '../git/file-swap.ts'
import { type Merged, mergeChange } from '../git/merge.ts'
import { openRepository, type Repository } from '../git/repository.ts'
import { snapshot } from '../git/snapshot.ts'
import { DriverLock, liveDrivers } from '../state/driver-lock.ts'
import { ensureIgnoredFolder } from '../state/files.ts'
import { clearPending, type Rewrite, readPending, savePending } from '../state/pending-rewrite.ts'
import { homeOf } from '../state/places.ts'
import { capturePartialWork } from './partial-work.ts'
import type { RunHandle } from './run-handle.ts'
import { Workdir } from './workdir.ts'

export type Plan = (current: string) => Promise<Pick<Rewrite, 'after' | 'marks' | 'text'>>

/** The checkout that the command was typed in. From a run's own worktree, the one that the run was started in. */
export const personsCheckout = async ({ repo, run }: RunHandle): Promise<Repository> =>
  repo.root === run.spec.worktree ? openRepository(homeOf(repo, run)) : repo

export function withoutConflicts({ tree, conflicts }: Merged, hint: string): string {
  if (conflicts.length === 0) return tree
  throw new Refusal(`Nothing was changed, as these files conflict with later edits: ${nameSome(conflicts, 100)}.`, hint)
}

class Rewriter {
  private readonly handle: RunHandle
  private readonly checkout: Repository
  private readonly scratch: string

  constructor(handle: RunHandle, checkout: Repository, scratch: string) {
    this.handle = handle
    this.checkout = checkout
    this.scratch = scratch
  }

  async run(command: string, plan: Plan): Promise<Rewritten> {
    const pending = readPending(this.checkout, this.handle.run)
    const completed = pending && (await this.complete(pending))
    if (completed && pending.command === command) return completed
    const before = await snapshot(this.checkout)
    return this.begin({ command, before, ...(await plan(before)) })
  }

  private swapFor = ({ before, after }: Rewrite): Promise<FileSwap> =>
    FileSwap.plan(this.checkout, before, after, this.scratch)

  private async begin(rewrite: Rewrite): Promise<Rewritten> {
    const swap = await this.swapFor(rewrite)
    if (swap.files.length > 0) {
      const obstacles = await swap.obstacles()
      if (obstacles.length > 0) {
        throw new Refusal(
          `Nothing was changed, as files that are ignored or hidden from git are in the way: ${nameSome(obstacles, 100)}.`,
          'Move them aside, and try again.',
        )
      }
      const keep = (tree: string, when: string) =>
        ({
          type: 'marked',
          marks: {},
          text: `The files ${when} \`${rewrite.command}\` are kept as ${tree}.`,
          tree,
        }) as const
      await this.handle.record([keep(rewrite.before, 'before'), keep(rewrite.after, 'after')])
      savePending(this.checkout, this.handle.run, rewrite)
    }
    return this.finish(rewrite, swap)
  }

  /** Goes on with one that was killed. Edits that were made to its files since then are merged, like any others. */
  private async complete(pending: Rewrite): Promise<Rewritten> {
    const swap = await this.swapFor(pending)
    const edited = await swap.obstacles()
    if (edited.length === 0) return this.finish(pending, swap)
    // The other files go first, as half of a rename would look like a deletion of the person's.
    swap.spare(edited)
    await swap.perform()
    const before = await snapshot(this.checkout)
    const { tree, conflicts } = await mergeChange(this.checkout, before, pending.before, pending.after)
    if (conflicts.length === 0) return this.begin({ ...pending, before, after: tree })
    throw new Refusal(
      `An earlier \`${pending.command}\` was cut short, and these files conflict with edits since: ${nameSome(conflicts, 100)}.`,
      'Move them aside, and run it again.',
    )
  }

  private async finish({ before, after, marks, text }: Rewrite, swap: FileSwap): Promise<Rewritten> {
    const { checkout, handle } = this
    const { files } = swap
    if (files.length > 0) await swap.perform()
    const [tree, submodules] = await Promise.all([snapshot(checkout), changedSubmodules(checkout, before, after)])
    const told = files.length > 0 ? `${text} Files: ${nameSome(files.map(({ path }) => path))}.` : undefined
    await handle.record([{ type: 'marked', marks: { applied: marks.applied, undone: marks.undone }, text: told }])
    const { id, ending } = handle.run
    const approved = ending?.outcome === 'approved' && tree === handle.run.tree
    const warnings = submodules.length > 0 ? [`Submodules are left as they are: ${nameSome(submodules)}.`] : []
    return { id, workdir: checkout.root, text, files, before, tree, approved, undone: Boolean(marks.undone), warnings }
  }
}

export async function rewriteCheckout(
  handle: RunHandle,
  checkout: Repository,
  command: string,
  plan: Plan,
): Promise<Rewritten> {
  const { repo, run } = handle
  const driver = liveDrivers(repo).find((claim) => claim.workdir === checkout.root || claim.run === run.id)
  if (driver) {
    throw new Refusal(
      `Run ${driver.run} is being driven${driver.workdir === checkout.root ? ' in this directory' : ''}, so nothing was changed.`,
      `Wait for it to finish, or end its driver: warpforge pause ${driver.run} --now, or warpforge stop ${driver.run}`,
    )
  }
  const lock = await DriverLock.acquire(repo, run.id, checkout.root)
  // Others wait for their turn, as this takes a moment, and do not take the run for one that is being driven.
  lock.hold(false)
  try {
    await handle.refresh()
    await recordCutSteps(handle)
    const scratch = ensureIgnoredFolder(checkout.root, 'runs', '.rewrite')
    const done = await new Rewriter(handle, checkout, scratch)
      .run(command, plan)
      .finally(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }))
    clearPending(checkout, handle.run)
    return done
  } finally {
    lock.release()
  }
}

/** A driver that was killed could not record what its agent had written by then. */
async function recordCutSteps(handle: RunHandle): Promise<void> {
  if (handle.run.steps.some(({ state }) => state === 'running')) await handle.record([{ type: 'interrupted' }])
  const workdir = handle.run.partial && (await Workdir.of(handle.repo, handle.run).catch(() => undefined))
  if (workdir) await capturePartialWork(handle, workdir)
}
