// Work for a run's group, which may have to reach a remote. No run waits for it or fails with it.
import type { RunHandle } from './run-handle.ts'

let queue: Promise<unknown> = Promise.resolve()

/** Does the work after what was set aside before it, and before the process ends. */
export function aside(work: () => Promise<unknown>): void {
  queue = queue.then(work).catch(() => {})
}

/** Puts a line in the run's timeline. */
export const noteTrouble = (handle: RunHandle, text: string): Promise<void> =>
  handle.record([{ type: 'marked', marks: {}, text }])
