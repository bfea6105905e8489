// A seat is a place in a workflow that one agent session fills: a stage's worker, its fixer, or one reviewer.
import { type Casting, inherit, type Reviewer, type Stage } from '../workflow/model.ts'
import { found, isActive, isOver, panelId, stateOf } from './draft.ts'
import type { Run } from './run.ts'

export interface Seat extends Casting {
  id: string
  /** What people are shown: the agent, told apart from others on its panel. */
  name: string
  access: 'edit' | 'read'
  /** Whether each step gets a new session. */
  fresh: boolean
  reviewer?: Reviewer
}

export const sameCasting = (a: Casting, b: Casting): boolean => a.agent === b.agent && a.model === b.model

function authorSeat(run: Run, stage: Stage, id: string, casting: Casting, fresh: boolean): Seat {
  const { agent, model } = run.recast[id] ?? casting
  return { id, agent, model, name: agent, access: stage.edits ? 'edit' : 'read', fresh }
}

export const workerSeat = (run: Run, stage: Stage): Seat =>
  authorSeat(run, stage, stage.id, inherit(stage, run.spec.lead), false)

function ownFixerSeat(run: Run, stage: Stage): Seat {
  const casting = inherit(stage.fixer, workerSeat(run, stage))
  return authorSeat(run, stage, `${stage.id}/fix`, casting, stage.fixer.reask === 'fresh')
}

/** The worker's own seat, unless the workflow asks for another agent, another model or a new session. */
export function fixerSeat(run: Run, stage: Stage): Seat {
  const [worker, fixer] = [workerSeat(run, stage), ownFixerSeat(run, stage)]
  return !fixer.fresh && sameCasting(worker, fixer) ? worker : fixer
}

export function panelSeats(run: Run, stage: Stage, index: number): Seat[] {
  const check = stage.checks[index]
  if (check?.kind !== 'review') return []
  const seats = check.reviewers.map((reviewer, place) => {
    const id = `${panelId(stage.id, index)}.${place + 1}`
    const { agent, model } = run.recast[id] ?? inherit(reviewer, run.spec.lead)
    return { id, agent, model, access: 'read' as const, fresh: check.reask === 'fresh', reviewer }
  })
  return seats.map((seat, place) => {
    const alone = seats.every((other) => other === seat || other.agent !== seat.agent)
    return { ...seat, name: alone ? seat.agent : `${seat.agent} #${place + 1}` }
  })
}

const reviewerSeats = (run: Run, stage: Stage): Seat[] => stage.checks.flatMap((_, i) => panelSeats(run, stage, i))

export function seatOf(run: Run, id: string): Seat {
  const stage = found(
    run.spec.workflow.stages.find((one) => one.id === id.split('/')[0]),
    `seat ${id}`,
  )
  const seats = [workerSeat(run, stage), ownFixerSeat(run, stage), ...reviewerSeats(run, stage)]
  return found(
    seats.find((seat) => seat.id === id),
    `seat ${id}`,
  )
}

/** Every seat that the run may come to fill. */
export const allSeats = (run: Run): Seat[] =>
  run.spec.workflow.stages.flatMap((stage) => [
    ...(run.spec.reviewOnly ? [] : [workerSeat(run, stage)]),
    ...reviewerSeats(run, stage),
    ...(run.fixes && stage.checks.length > 0 ? [fixerSeat(run, stage)] : []),
  ])

/** One seat for each agent and model. */
export const seatsToLaunch = (run: Run): Seat[] =>
  allSeats(run).filter((seat, index, seats) => seats.findIndex((other) => sameCasting(other, seat)) === index)

/** The seats of the steps under way and of those that come next, whose agents are worth having ready. */
export function seatsInDemand(run: Run): Seat[] {
  if (run.ending) return []
  const { stages } = run.spec.workflow
  const over = (id: string): boolean => isOver(stateOf(run, id).phase)
  const current = stages.filter(
    (stage) => !over(stage.id) && (isActive(stateOf(run, stage.id)) || stage.needs.every(over)),
  )
  const seats = current.flatMap((stage) => {
    const state = stateOf(run, stage.id)
    const working = !run.spec.reviewOnly && (state.phase === 'pending' || state.phase === 'working')
    const due = state.phase === 'checking' ? state.pass.results.length : 0
    const nextPanel = stage.checks.findIndex(({ kind }, index) => kind === 'review' && index >= due)
    const panel = panelSeats(run, stage, nextPanel).filter(
      ({ id, reviewer }) => !reviewer?.when && !(state.phase === 'checking' && state.pass.ballots[id]),
    )
    const kept = reviewerSeats(run, stage).filter(({ id, fresh }) => !fresh && run.sessions[id])
    const following = nextPanel < 0 ? stages.filter(({ needs, when }) => needs.includes(stage.id) && !when) : []
    const author = working ? workerSeat(run, stage) : fixerSeat(run, stage)
    return [
      ...(working || run.fixes ? [author] : []),
      ...panel,
      ...kept,
      ...following.filter(() => !run.spec.reviewOnly).map((next) => workerSeat(run, next)),
    ]
  })
  const busy = run.steps.flatMap((step) => ('seat' in step ? [seatOf(run, step.seat)] : []))
  return [...new Map([...seats, ...busy].map((seat) => [seat.id, seat])).values()]
}
