import type { Stage } from '../workflow/model.ts'
import { addStep } from './draft.ts'
import type { AgentTask, Run } from './run.ts'
import type { Seat } from './seats.ts'

/** Gives a seat its next step, in a new session where the workflow asks for one. */
export function seatAgent(run: Run, kind: AgentTask['kind'], stage: Stage, seat: Seat): void {
  if (seat.fresh) delete run.sessions[seat.id]
  addStep(run, { kind, stage: stage.id, seat: seat.id })
}

/** Gives a seat to another agent, which starts with a new session and its own default model. */
export function recast(run: Run, seat: string, agent: string): void {
  run.recast[seat] = { agent }
  delete run.sessions[seat]
}
