import { originOf, wasTakenBack } from '../engine/run/change.ts'
import type { Rewritten } from '../engine/run/rewritten.ts'
import type { Run } from '../engine/run/run.ts'
import { nameSome } from '../engine/text.ts'
import { changedPaths } from '../git/diff.ts'
import { type Merged, mergeChange } from '../git/merge.ts'
import type { Repository } from '../git/repository.ts'
import { loadRun } from '../state/run-store.ts'
import { openRun } from './operations.ts'
import { personsCheckout, rewriteCheckout, withoutConflicts } from './rewrite.ts'
import { strandedEdits } from './worktree.ts'

/** The version of the change that was last brought over: the run's own, or that of the run that it was forked from. */
async function earlierVersion(repo: Repository, { marks, spec }: Run): Promise<string | undefined> {
  const own = marks.undone?.to ?? marks.applied
  const parent = !own && spec.forkOf && (await loadRun(repo, spec.forkOf).catch(() => undefined))
  return parent ? earlierVersion(repo, parent.run) : own
}

/** A second version replaces the first, with which it would otherwise conflict. */
async function mergeRun(repo: Repository, run: Run, current: string): Promise<Merged> {
  const origin = originOf(run)
  const earlier = await earlierVersion(repo, run)
  if (earlier && earlier !== run.tree) {
    const first = await mergeChange(repo, current, origin, earlier)
    const missing = await changedPaths(repo, current, first.tree)
    // The first version may have been thrown away since, or else worked on.
    const workedOn = missing.length > 0 && missing.every((path) => first.conflicts.includes(path))
    if (workedOn) return mergeChange(repo, current, earlier, run.tree)
    const second = first.conflicts.length === 0 && (await mergeChange(repo, first.tree, earlier, run.tree))
    if (second && second.conflicts.length === 0) return second
  }
  return mergeChange(repo, current, origin, run.tree)
}

async function approvalWarning(repo: Repository, { id, ending, tree }: Run, result: Rewritten): Promise<string[]> {
  if (result.approved) return []
  if (ending?.outcome !== 'approved')
    return [
      `This change is not approved: run ${id} ${ending ? `ended ${ending.outcome.replace('_', ' ')}` : 'has not finished'}.`,
    ]
  const others = nameSome(await changedPaths(repo, tree, result.tree))
  return [`The result is not the approved tree: it differs in ${others}. To judge it as it is: warpforge review`]
}

/** Brings a run's change into the person's checkout, as uncommitted edits. */
export async function applyRun(repo: Repository, typed?: string): Promise<Rewritten> {
  const handle = await openRun(repo, typed, {
    what: 'finished in a worktree of its own, and not yet applied',
    fits: ({ status, worktree, dismissed, delivered, base, tree }) =>
      status === 'finished' && Boolean(worktree) && !dismissed && !delivered && base !== tree,
  })
  // The change is on record, whatever has become of its worktree.
  const left = await strandedEdits(repo, handle.run).catch(() => [])
  const { spec, marks, id } = handle.run
  const wentBack = spec.worktree && !marks.applied && marks.undone && !wasTakenBack(handle.run)
  const result = await rewriteCheckout(handle, await personsCheckout(handle), 'apply', async (current) => {
    const { run } = handle
    const hint = `To settle them by hand, commit your edits, then: warpforge diff ${run.id} | git apply --3way`
    const after = withoutConflicts(await mergeRun(repo, run, current), hint)
    const text = after === current ? `Run ${run.id} has nothing that is not here already.` : `Applied run ${run.id}.`
    return { after, text, marks: { applied: run.tree } }
  })
  result.warnings.push(...(await approvalWarning(repo, handle.run, result)))
  if (wentBack) {
    result.warnings.push(
      `This is the run's last version, not the step that its worktree went back to. For that: warpforge undo ${id} --to STEP`,
    )
  }
  if (left.length > 0) {
    result.warnings.push(
      `Edits in ${spec.worktree} that are later than the run, or inside a submodule, stay there: ${nameSome(left)}.`,
    )
  }
  return result
}
