// Where a run's edits begin and end, for those who move them about.
import { Refusal } from '../refusal.ts'
import { nameSome } from '../text.ts'
import type { Entry } from './journal.ts'
import type { Run } from './run.ts'

/** The files as the run found them. */
export const firstTree = ({ spec, stages, base }: Run): string =>
  stages[spec.workflow.stages[0]?.id ?? '']?.startTree ?? base

/** The tree before the run's first edit. A review's base lies further back: the change that it judges is the person's. */
export const originOf = (run: Run): string => (run.spec.reviewOnly ? firstTree(run) : run.base)

/** Whether the run's last tree went into the person's checkout, and was not taken back. */
export const wasDelivered = ({ spec, marks, tree }: Run): boolean =>
  !marks.undone && (!spec.worktree || marks.applied === tree)

export const wasTakenBack = (run: Run): boolean => run.marks.undone?.to === originOf(run)

/** The files as a step left them. A step is named by its id or its number, and `start` is the time before any. */
export function treeAfter(run: Run, journal: Entry[], typed: string): { step: string; tree: string } {
  const trees = new Map([['start', originOf(run)]])
  let tree = originOf(run)
  let cut: string | undefined
  for (const entry of journal) {
    if (entry.type === 'step_ended') {
      tree = entry.tree ?? tree
      cut = entry.tree ? undefined : entry.step
      trees.set(entry.step, tree)
    } else if (cut && entry.tree === run.tree) trees.set(cut, run.tree)
  }
  const [step, found] = [...trees].find(([id]) => id === typed || id.split('-')[0] === typed) ?? []
  if (step && found) return { step, tree: found }
  throw new Refusal(`Run ${run.id} has no step "${typed}".`, `Name one of ${nameSome([...trees.keys()], 30)}.`)
}
