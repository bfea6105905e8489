import type { Workflow } from '../workflow/model.ts'
import { addStep, newPass } from './draft.ts'
import type { Run, Spec, StageState } from './run.ts'
import { seatsToLaunch } from './seats.ts'

export interface Start extends Pick<Run, 'id' | 'spec' | 'base' | 'tree' | 'branch' | 'fixes' | 'group' | 'brief'> {
  at: number
}

export const newStageState = (maxRounds: number, tree: string): StageState => ({
  phase: 'pending',
  round: 1,
  maxRounds,
  startTree: tree,
  output: '',
  pass: newPass(tree),
  failedTrees: [],
  idleFix: false,
  rewriters: [],
  stale: false,
})

export function createRun({ at, ...start }: Start): Run {
  const stages = start.spec.workflow.stages.map(({ id, maxRounds }) => [id, newStageState(maxRounds, start.tree)])
  const run: Run = {
    format: 1,
    ...start,
    createdAt: at,
    updatedAt: at,
    stages: Object.fromEntries(stages),
    steps: [],
    questions: [],
    counts: { steps: 0, chores: 0, questions: 0 },
    findings: [],
    notes: [],
    sessions: {},
    recast: {},
    excused: [],
    granted: [],
    needsSetup: needsSetup(start.spec),
    unseen: false,
    partial: false,
    paused: false,
    usage: { ms: 0 },
    lastStepEndedAt: at,
    allowances: { time: 1, cost: 1 },
    marks: {},
    news: [],
  }
  for (const seat of seatsToLaunch(run)) addStep(run, { kind: 'launch', seat: seat.id })
  return run
}

const needsSetup = ({ worktree, forkOf, settings }: Spec): boolean =>
  Boolean(worktree && !forkOf && settings.worktree.setup)

/** The part of a workflow that can judge a change that exists: the checks from its last checked editing stage on. */
export function checksOnly(workflow: Workflow): Workflow {
  const stages = workflow.stages.map((stage) => ({
    ...stage,
    checks: stage.checks.filter(
      (check) => check.kind !== 'protect' && !(check.kind === 'command' && check.expect === 'failure'),
    ),
  }))
  const first = stages.findLastIndex(({ edits, checks }) => edits && checks.length > 0)
  const kept = stages.slice(Math.max(first, 0)).filter(({ checks }) => checks.length > 0)
  const needs = (index: number): string[] => kept.slice(0, index).map(({ id }) => id)
  return { ...workflow, stages: kept.map((stage, index) => ({ ...stage, needs: needs(index) })) }
}
