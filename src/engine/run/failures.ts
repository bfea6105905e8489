// A step that failed: the question that it raises, and what each answer does.
import prettyMs from 'pretty-ms'
import type { Failure } from '../turn.ts'
import { castBallot } from './agent-results.ts'
import { ask, dropSteps, isAgentStep } from './draft.ts'
import type { Run, Step } from './run.ts'
import { recast } from './seating.ts'
import { allSeats, type Seat, sameCasting, seatOf } from './seats.ts'

const backoffMs = (attempt: number): number => Math.min(5_000 * 3 ** attempt, 15 * 60_000)

/** A launch stands for every seat with its agent and model. */
function seatsAffected(run: Run, step: Step): Seat[] {
  if (!('seat' in step)) return []
  const seat = seatOf(run, step.seat)
  return step.kind === 'launch' ? allSeats(run).filter((other) => sameCasting(other, seat)) : [seat]
}

export function failStep(run: Run, step: Step, failure: Failure): void {
  if (step.kind === 'review' && run.excused.includes(step.seat)) {
    castBallot(run, step, { abstained: 'its agent failed again after being skipped' })
    return
  }
  const seats = seatsAffected(run, step)
  const skippable = seats.length > 0 && seats.every(({ reviewer }) => reviewer)
  const choices = ['retry', ...(seats.length > 0 ? ['switch'] : []), ...(skippable ? ['skip'] : []), 'stop']
  // The failure's own message names the agent and says what went wrong.
  const where = step.kind === 'launch' ? 'At the start' : `In step ${step.id}`
  step.interrupted = true
  if (failure.kind !== 'rate_limit') {
    ask(run, { about: 'step', step: step.id }, `${where}: ${failure.message}`, choices)
    return
  }
  const wait = backoffMs(step.rateLimits ?? 0)
  step.rateLimits = (step.rateLimits ?? 0) + 1
  const text = `${where}: ${failure.message}\nA waiting run tries again by itself after ${prettyMs(wait)}.`
  ask(run, { about: 'step', step: step.id, retryAt: run.updatedAt + wait }, text, choices)
}

export function answerFailure(run: Run, step: Step, choice: string, agent: string): void {
  const seats = seatsAffected(run, step).map(({ id }) => id)
  step.state = 'ready'
  if (choice === 'switch') {
    for (const seat of seats) recast(run, seat, agent)
    Object.assign(step, { handedOver: true, answered: false, unreadable: undefined, rateLimits: 0 })
  } else if (choice === 'skip') {
    run.excused.push(...seats)
    if (isAgentStep(step)) castBallot(run, step, { abstained: 'skipped after its agent failed' })
    else dropSteps(run, (other) => other === step)
  } else if (!('seat' in step)) {
    dropSteps(run, (other) => other === step)
  }
}
