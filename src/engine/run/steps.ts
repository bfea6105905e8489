// The life of a step: wanted, started, and perhaps cut short.
import { dropSteps, editsFiles, isAgentStep, isListed, stateOf, tell } from './draft.ts'
import type { Run, Step } from './run.ts'
import { seatOf } from './seats.ts'

/** The steps that a driver should start now. */
export function wanted(run: Run): Step[] {
  if (run.ending || run.questions.length > 0) return []
  const ready = run.steps.filter(({ state }) => state === 'ready')
  if (run.paused) return ready.filter(({ kind }) => kind === 'seal' && !run.unseen)
  if (run.unseen || run.restoreTo) return ready.filter(({ kind }) => kind === 'look' || kind === 'restore')
  return ready
}

export const runningSteps = (run: Run): Step[] => run.steps.filter(({ state }) => state === 'running')

/** The step that an event is about, unless that turn of it was superseded. */
export const runningStep = (run: Run, { step, turn }: { step: string; turn: number }): Step | undefined =>
  runningSteps(run).find((one) => one.id === step && one.turn === turn)

export function startSteps(run: Run): void {
  for (const step of wanted(run)) {
    Object.assign(step, { state: 'running', turn: step.turn + 1, notes: run.notes.length })
    if (!isListed(step)) continue
    const seat = 'seat' in step ? seatOf(run, step.seat) : undefined
    const stage = 'stage' in step ? step.stage : undefined
    step.who = seat?.name ?? (step.kind === 'command' ? step.command : (run.spec.settings.worktree.setup ?? ''))
    tell(run, {
      type: 'step_started',
      step: step.id,
      kind: step.kind,
      stage,
      round: stage && step.kind !== 'work' ? stateOf(run, stage).round : undefined,
      who: step.who,
      agent: seat?.agent,
    })
  }
}

export function openSession(run: Run, step: Step | undefined, id: string): void {
  if (step && 'seat' in step && run.sessions[step.seat]?.id !== id) run.sessions[step.seat] = { id, notes: 0 }
}

/** An agent's step waits to be taken up again. Any other is dropped, and scheduled anew if it is still due. */
export function interruptSteps(run: Run): void {
  const cut = runningSteps(run)
  if (cut.length > 0) run.unseen = true
  dropSteps(run, (step) => cut.includes(step) && !('seat' in step), 'interrupted')
  for (const step of cut) {
    Object.assign(step, { state: 'ready', interrupted: true })
    run.partial ||= editsFiles(run, step)
    if (isAgentStep(step)) tell(run, { type: 'step_ended', step: step.id, who: step.who, end: 'interrupted', text: '' })
  }
}
