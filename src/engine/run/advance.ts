import { applyAnswer } from './answers.ts'
import { pause, resume, stop } from './control.ts'
import { notice } from './draft.ts'
import type { Event } from './events.ts'
import { askPermission, endStep } from './results.ts'
import type { Run } from './run.ts'
import { schedule } from './schedule.ts'
import { interruptSteps, openSession, runningStep, startSteps } from './steps.ts'

// Several times faster than structuredClone, which a transition's cost and the property tests both feel.
function copy<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map(copy) as T
  const result = { ...value }
  for (const key in result) result[key] = copy(result[key])
  return result
}

/** The run after an event. Throws a Refusal when a person's event does not fit the run's state. */
export function advance({ spec, news: _, ...state }: Run, event: Event): Run {
  const run: Run = { ...copy(state), spec, news: [], updatedAt: event.at }
  apply(run, event)
  schedule(run)
  return run
}

function apply(run: Run, event: Event): void {
  switch (event.type) {
    case 'driver_started':
      interruptSteps(run)
      run.unseen ||= run.driver !== undefined
      run.driver = event.driver
      break
    case 'steps_started':
      startSteps(run)
      break
    case 'session_opened':
      openSession(run, runningStep(run, event), event.session)
      break
    case 'step_ended':
      endStep(run, event)
      break
    case 'permission_asked':
      askPermission(run, runningStep(run, event), event.request)
      break
    case 'ruling_used':
      delete run.steps.find(({ id }) => id === event.step)?.rulings?.[event.key]
      break
    case 'interrupted':
      interruptSteps(run)
      break
    case 'partial_work_seen':
      if (run.partial && run.tree !== event.tree) notice(run, 'The step that was cut short left edits.', event.tree)
      if (run.partial) Object.assign(run, { tree: event.tree, partial: false })
      break
    case 'answered':
      applyAnswer(run, event)
      break
    case 'paused':
      pause(run, event.now)
      break
    case 'resumed':
      resume(run, event.note)
      break
    case 'stopped':
      stop(run)
      break
    case 'grouped':
      run.group = event.group
      break
    case 'brief_written':
      run.brief = event.brief
      break
    case 'marked':
      Object.assign(run.marks, event.marks)
      if (event.text) notice(run, event.text, event.tree)
      break
    default:
      event satisfies never
  }
}
