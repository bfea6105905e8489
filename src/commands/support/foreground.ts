import { drive } from '../../driver/drive.ts'
import type { Driving } from '../../driver/take.ts'
import { exitCodeOf } from '../../engine/run/details.ts'
import { describeError } from '../../views/error.ts'
import { canRedraw } from '../../views/style.ts'
import { Notifier } from './notifier.ts'
import { plainProgress } from './terminal/progress.ts'

/** Drives a run with its progress on stderr, and gives the exit code. Ctrl-C pauses it. */
export async function driveInForeground(driving: Driving, wait: boolean): Promise<number> {
  const { handle } = driving
  const interrupt = new AbortController()
  const pause = (): void => interrupt.abort()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, pause)
  // A closed terminal or pipe must not end the run.
  process.stderr.on('error', () => {})

  const progress = canRedraw(process.stderr)
    ? new (await import('./terminal/live-view.ts')).LiveView(handle, wait, pause)
    : plainProgress(handle, wait)
  const notifier = new Notifier(handle, wait, (text) => progress.say(text))
  interrupt.signal.addEventListener('abort', () => progress.close())
  handle.on('changed', (_, entries) => {
    progress.changed(entries)
    notifier.changed()
  })
  process.stderr.write(`Run ${handle.run.id}\n`)
  try {
    const run = await drive(driving, {
      wait,
      signal: interrupt.signal,
      onActivity: (step, activity) => progress.activity(step, activity),
      onRefusal: (refusal) => progress.say(describeError(refusal).trimEnd()),
    })
    return interrupt.signal.aborted && !run.ending ? 130 : exitCodeOf(run)
  } catch (error) {
    notifier.driverFailed(error)
    throw error
  } finally {
    await Promise.all([progress.close(), notifier.close()])
    process.stderr.write('\n')
  }
}
