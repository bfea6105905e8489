// Decides what is due after every event. It reads only the state, so recovery needs no rules of its own.
import { isBlocking } from '../findings/finding.ts'
import type { Stage } from '../workflow/model.ts'
import { askIfOverBudget } from './budget.ts'
import { conditionHolds, isJudge, runChecks } from './checks.ts'
import { addStep, belongsTo, finish, isActive, isOver, newPass, notice, stateOf } from './draft.ts'
import type { Run } from './run.ts'
import { seatAgent } from './seating.ts'
import { fixerSeat, workerSeat } from './seats.ts'

export function schedule(run: Run): void {
  if (run.ending || run.questions.length > 0) return
  const has = (...kinds: string[]): boolean => run.steps.some(({ kind }) => kinds.includes(kind))
  if (has('look', 'restore', 'setup')) return
  if (run.unseen || run.restoreTo) addStep(run, { kind: 'look' })
  else if (has('launch', 'seal')) return
  else if (run.needsSetup) addStep(run, { kind: 'setup' })
  else scheduleStages(run)
}

function scheduleStages(run: Run): void {
  const { stages } = run.spec.workflow
  const phases = (): string => stages.map(({ id }) => stateOf(run, id).phase).join()
  for (let before = ''; before !== phases(); ) {
    before = phases()
    for (const stage of stages) {
      moveStage(run, stage)
      if (run.ending || run.questions.length > 0) return
    }
    if (stages.every(({ id }) => isOver(stateOf(run, id).phase))) conclude(run)
  }
  askIfOverBudget(run)
}

function moveStage(run: Run, stage: Stage): void {
  const { phase } = stateOf(run, stage.id)
  if (phase === 'checking') runChecks(run, stage)
  else if (run.steps.some(belongsTo(stage.id))) return
  else if (phase === 'pending' && mayStart(run, stage)) start(run, stage)
  else if (phase === 'working') seatAgent(run, 'work', stage, workerSeat(run, stage))
  else if (phase === 'fixing') seatAgent(run, 'fix', stage, fixerSeat(run, stage))
}

/** Stages that only read go side by side. One that edits has the working directory to itself. */
function mayStart(run: Run, stage: Stage): boolean {
  const busy = run.spec.workflow.stages.filter(({ id }) => isActive(stateOf(run, id)) || run.steps.some(belongsTo(id)))
  return (
    stage.needs.every((id) => isOver(stateOf(run, id).phase)) && busy.every((other) => !other.edits && !stage.edits)
  )
}

function start(run: Run, stage: Stage): void {
  const state = stateOf(run, stage.id)
  if (state.pass.tree !== run.tree) state.pass = newPass(run.tree)
  const holds = conditionHolds(run, stage, 'stage', stage.when)
  if (holds === undefined) return
  if (!holds) {
    state.phase = 'skipped'
    notice(run, `Stage ${stage.id} is skipped, as its condition does not hold.`)
    return
  }
  if (stage.edits) for (const other of Object.values(run.stages)) other.stale = false
  Object.assign(state, { phase: run.spec.reviewOnly ? 'checking' : 'working', startTree: run.tree })
}

/** The stages whose checks passed on the run's tree as it is now. */
export const stagesThatJudged = (run: Run): Stage[] =>
  run.spec.workflow.stages.filter(({ id, checks }) => {
    const { phase, pass } = stateOf(run, id)
    const judged = checks.some((check, index) => isJudge(check) && pass.results[index]?.status === 'passed')
    return phase === 'passed' && pass.tree === run.tree && judged
  })

function conclude(run: Run): void {
  if (run.steps.length > 0) return
  const { stages } = run.spec.workflow
  const stale = stages.map(({ id }) => stateOf(run, id)).find(({ stale, pass }) => stale && pass.tree !== run.tree)
  if (stale) {
    Object.assign(stale, { phase: 'checking', pass: newPass(run.tree), stale: false })
  } else if (run.tree === run.base && stages.some(({ edits }) => edits)) {
    finish(run, 'no_change', 'Nothing was changed.')
  } else if (stagesThatJudged(run).length === 0 || run.findings.some(isBlocking)) {
    finish(run, 'unapproved', 'No check passed on the final tree.')
  } else {
    addStep(run, { kind: 'seal' })
  }
}
