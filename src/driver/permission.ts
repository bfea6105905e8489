import { once } from 'node:events'
import type { UntimedEvent } from '../engine/run/events.ts'
import type { Run, Step } from '../engine/run/run.ts'
import { runningStep } from '../engine/run/steps.ts'
import type { PermissionRequest } from '../engine/turn.ts'
import type { StepContext } from './step-context.ts'

/** Holds an agent's request until the person has ruled on it, in this driver's life or an earlier one's. */
export async function askPerson(
  step: Step,
  request: PermissionRequest,
  { handle, signal, clock }: StepContext,
): Promise<boolean> {
  const { key } = request
  const turn = { step: step.id, turn: step.turn }
  let allowed: boolean | undefined
  const consult = (run: Run): UntimedEvent[] => {
    const current = runningStep(run, turn)
    const ruling = current?.rulings?.[key]
    allowed = current ? (ruling ?? (run.granted.includes(key) || undefined)) : false
    if (ruling !== undefined) return [{ type: 'ruling_used', step: step.id, key }]
    const asked = run.questions.some(
      (one) => one.about === 'permission' && one.step === step.id && one.request.key === key,
    )
    return allowed === undefined && !asked ? [{ type: 'permission_asked', ...turn, request }] : []
  }

  clock.pause()
  try {
    for (;;) {
      const { run } = handle
      await handle.record(consult)
      if (allowed !== undefined) return allowed
      if (handle.run === run) await once(handle, 'changed', { signal })
    }
  } catch {
    return false
  } finally {
    clock.resume()
  }
}
