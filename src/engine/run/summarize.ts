import type { Stage } from '../workflow/model.ts'
import { wasDelivered, wasTakenBack } from './change.ts'
import { found, isActive, stateOf } from './draft.ts'
import type { Run } from './run.ts'
import { runningSteps, wanted } from './steps.ts'
import type { Summary } from './summary.ts'
import { titleOf } from './verdict-of.ts'

/** The stage whose rounds count as the run's. */
function leadingStage(run: Run): Stage {
  const { stages } = run.spec.workflow
  const checked = stages.filter(({ checks }) => checks.length > 0)
  const stage =
    checked.find(({ id }) => isActive(stateOf(run, id))) ??
    checked.findLast(({ id, edits }) => edits && stateOf(run, id).phase === 'passed') ??
    checked.find(({ edits }) => edits)
  return found(stage ?? stages[0], 'stage')
}

function recordedStatus(run: Run): Summary['status'] {
  if (run.ending) return 'finished'
  if (run.questions.length > 0) return 'waiting'
  if (!run.paused) return 'running'
  return runningSteps(run).length + wanted(run).length > 0 ? 'pausing' : 'paused'
}

export function summarize(run: Run): Summary {
  const leading = leadingStage(run)
  const { round, maxRounds } = stateOf(run, leading.id)
  const active = run.spec.workflow.stages.find(({ id }) => isActive(stateOf(run, id)))
  return {
    format: 1,
    id: run.id,
    task: titleOf(run),
    workflow: run.spec.workflow.id,
    group: run.group?.id ?? null,
    status: recordedStatus(run),
    outcome: run.ending?.outcome ?? null,
    question: run.questions[0]?.kind ?? null,
    stage: (active ?? leading).id,
    round,
    maxRounds,
    createdAt: run.createdAt,
    updatedAt: run.updatedAt,
    lastStepEndedAt: run.lastStepEndedAt,
    base: run.base,
    tree: run.tree,
    checkout: run.spec.checkout,
    worktree: run.spec.worktree ?? null,
    forkOf: run.spec.forkOf ?? null,
    dismissed: run.marks.dismissed ?? false,
    delivered: wasDelivered(run),
    undone: wasTakenBack(run),
  }
}
