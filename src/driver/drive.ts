// The one loop: record what has happened, start what is wanted, wait. A cold start is the same loop.
import { Refusal } from '../engine/refusal.ts'
import type { UntimedEvent } from '../engine/run/events.ts'
import type { Run } from '../engine/run/run.ts'
import { runningSteps, wanted } from '../engine/run/steps.ts'
import type { Activity } from '../engine/turn.ts'
import { writeFolder } from '../state/run-folder.ts'
import { Crew } from './crew.ts'
import { Inbox } from './inbox.ts'
import { capturePartialWork } from './partial-work.ts'
import type { Driving } from './take.ts'
import { Vigil } from './vigil.ts'

export interface DriveOptions {
  /** Whether to wait through questions. */
  wait: boolean
  /** Pauses the run at once, as Ctrl-C does. */
  signal: AbortSignal
  onActivity(step: string, activity: Activity): void
  /** A saved answer that was refused. The run keeps waiting. */
  onRefusal(refusal: Refusal): void
}

/** Whether nothing can happen until a person acts. */
function isAtRest(run: Run): boolean {
  const held = (id: string): boolean => run.questions.some((one) => one.about === 'permission' && one.step === id)
  return wanted(run).length === 0 && runningSteps(run).every(({ id }) => held(id))
}

/** Drives a run until it finishes, pauses or, unless told to wait, asks. Releases the lock. */
export async function drive({ handle, workdir, lock }: Driving, options: DriveOptions): Promise<Run> {
  const { wait, signal, onActivity, onRefusal } = options
  const inbox = new Inbox<UntimedEvent>()
  const crew = new Crew(handle, workdir, { post: inbox.post, onActivity })
  const vigil = new Vigil(handle, { wait, wake: inbox.wake, onRefusal, onLongWait: () => crew.rest(handle.run) })
  const mayLeave = (run: Run): boolean => isAtRest(run) && !(wait && run.questions.length > 0)
  const record = (...events: UntimedEvent[]): Promise<void> =>
    handle.record((run) => {
      if (run.driver === lock.id) return events
      throw new Refusal(
        `Another process has taken over run ${run.id}.`,
        `See where it stands: warpforge show ${run.id}`,
      )
    })
  lock.onWake = inbox.wake
  signal.addEventListener('abort', inbox.wake)
  handle.on('changed', inbox.wake)

  try {
    crew.warm(handle.run)
    if (handle.run.driver) await writeFolder(handle.repo, handle.stored)
    await handle.record([{ type: 'driver_started', driver: lock.id }, { type: 'steps_started' }])
    while (!signal.aborted) {
      if (lock.takeWakeUp()) await handle.refresh()
      await vigil.look()
      await record(...inbox.take(), { type: 'steps_started' })
      await crew.follow(handle.run)
      if (mayLeave(handle.run)) {
        // Whoever records an event from here on starts a new driver, so only an earlier one can have been missed.
        lock.hold(false)
        if (!handle.run.ending) await handle.refresh()
        if (mayLeave(handle.run)) break
        lock.hold(true)
      }
      await inbox.next()
    }
    await record(...inbox.take(), ...(runningSteps(handle.run).length > 0 ? [{ type: 'interrupted' } as const] : []))
    const { ending, paused, questions } = handle.run
    if (signal.aborted && !ending && !paused && questions.length === 0) await record({ type: 'paused', now: true })
    lock.hold(false)
    await crew.close()
    // What the steps that were cut short have cost still counts.
    await record(...inbox.take())
    await capturePartialWork(handle, workdir)
    return handle.run
  } finally {
    handle.off('changed', inbox.wake)
    await Promise.all([vigil.close(), crew.close()])
    lock.release()
  }
}
