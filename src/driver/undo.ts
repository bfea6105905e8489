import { originOf, treeAfter } from '../engine/run/change.ts'
import type { Rewritten } from '../engine/run/rewritten.ts'
import { mergeChange } from '../git/merge.ts'
import type { Repository } from '../git/repository.ts'
import { readJournal } from '../state/run-store.ts'
import { openRun } from './operations.ts'
import { personsCheckout, rewriteCheckout, withoutConflicts } from './rewrite.ts'
import type { RunHandle } from './run-handle.ts'
import { Workdir } from './workdir.ts'

async function goalOf({ repo, run, stored }: RunHandle, typed?: string): Promise<{ tree: string; text: string }> {
  if (typed !== undefined) {
    const { step, tree } = treeAfter(run, await readJournal(repo, stored), typed)
    return { tree, text: `Went back to ${step === 'start' ? 'the start' : `step ${step}`} of run ${run.id}.` }
  }
  if (run.marks.undone) return { tree: run.marks.undone.from, text: `Reversed the last undo of run ${run.id}.` }
  return { tree: originOf(run), text: `Took back run ${run.id}.` }
}

/** Takes back a run's change, or all that came after a step, where it is: in the checkout if it was applied. */
export async function undoRun(repo: Repository, typed?: string, step?: string): Promise<Rewritten> {
  const handle = await openRun(repo, typed, {
    what: 'at rest with a change to take back',
    fits: ({ status, base, tree, dismissed }) =>
      status === 'interrupted' || (status !== 'running' && !dismissed && base !== tree),
  })
  const applied = handle.run.spec.worktree && handle.run.marks.applied
  const checkout = applied ? await personsCheckout(handle) : (await Workdir.of(repo, handle.run)).repo
  return rewriteCheckout(handle, checkout, step === undefined ? 'undo' : `undo --to ${step}`, async (current) => {
    const { id, marks, tree } = handle.run
    const whole = applied || tree
    const from = marks.undone?.to ?? whole
    const { tree: to, text } = await goalOf(handle, step)
    const hint = `Take back your own edits to those lines first. To see the run's: warpforge diff ${id}`
    const after = withoutConflicts(await mergeChange(repo, current, from, to), hint)
    const undone = to === whole ? undefined : { from, to }
    if (after !== current) return { after, text, marks: { ...marks, undone } }
    return {
      after,
      text: `There is nothing of run ${id} to take back here.`,
      marks: undone ? marks : { ...marks, undone },
    }
  })
}
