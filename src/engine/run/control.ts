// Pause, resume and stop.
import { Refusal } from '../refusal.ts'
import { finish, isActive, newPass, notice, stateOf } from './draft.ts'
import type { Run } from './run.ts'
import { interruptSteps } from './steps.ts'

function refuseIfFinished({ id, ending }: Run): void {
  if (!ending) return
  throw new Refusal(
    `Run ${id} has finished (${ending.outcome}).`,
    `To change one more thing: warpforge resume ${id} --note TEXT`,
  )
}

export function pause(run: Run, now: boolean): void {
  refuseIfFinished(run)
  const busy = run.steps.some(({ state }) => state === 'running')
  if (run.questions.length > 0 && !(now && busy)) {
    throw new Refusal(`Run ${run.id} is already waiting for an answer.`, `Read the question: warpforge show ${run.id}`)
  }
  if (run.paused && !(now && busy)) {
    throw new Refusal(
      `Run ${run.id} is already ${busy ? 'pausing' : 'paused'}.`,
      `Go on with: warpforge resume ${run.id}`,
    )
  }
  if (now) interruptSteps(run)
  run.paused = true
  notice(run, busy && !now ? 'Pausing when the current step ends.' : 'Paused.')
}

export function stop(run: Run): void {
  refuseIfFinished(run)
  finish(run, 'stopped', 'Stopped on request.')
}

export function resume(run: Run, typed: string | undefined): void {
  const note = typed?.trim() ? typed : undefined
  if (!note) refuseIfFinished(run)
  if (note) run.notes.push({ text: note })
  if (note || run.paused) notice(run, note ? `Resumed, with a note: ${note}` : 'Resumed.')
  Object.assign(run, { paused: false, unseen: true })
  if (run.ending && note) reopen(run, note)
}

/** "Change one thing": the note goes to the fixer of the last stage that did any work, and later stages run again. */
function reopen(run: Run, note: string): void {
  const { stages } = run.spec.workflow
  Object.assign(run, { ending: undefined, fixes: true, marks: { applied: run.marks.applied } })
  const unfinished = stages.filter(({ id }) => isActive(stateOf(run, id)))
  const passed = stages.filter(({ id }) => stateOf(run, id).phase === 'passed')
  const last =
    passed.findLast(({ edits }) => edits) ??
    (run.spec.reviewOnly || passed.length === stages.length ? passed.at(-1) : undefined)
  const reopened = unfinished.length > 0 ? unfinished : last ? [last] : []
  for (const stage of reopened) {
    const state = stateOf(run, stage.id)
    if (state.phase === 'working') continue
    // The fixer has yet to hear what the run ended on, and the note may well be "mend that".
    const unanswered = state.phase !== 'checking' && state.setback?.check !== undefined && state.setback
    const setback = unanswered || { tree: run.tree, headline: 'The person asks for a change.', detail: note }
    Object.assign(state, {
      phase: 'fixing',
      maxRounds: Math.max(state.maxRounds, state.round + stage.maxRounds),
      setback: { ...setback, asked: true },
      failedTrees: [],
      stale: false,
    })
  }
  if (unfinished.length > 0 || !last) return
  for (const stage of stages.slice(stages.indexOf(last) + 1)) {
    const state = stateOf(run, stage.id)
    Object.assign(state, { phase: 'pending', pass: newPass(run.tree), setback: undefined, stale: false })
  }
}
