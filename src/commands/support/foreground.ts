import { drive } from '../../driver/drive.ts'
import type { Driving } from '../../driver/take.ts'
import { exitCodeOf } from '../../engine/run/details.ts'
import type { Run } from '../../engine/run/run.ts'
import { answerPath } from '../../state/places.ts'
import { entryText } from '../../views/entry.ts'
import { describeError } from '../../views/error.ts'
import { safe } from '../../views/safe.ts'
import { PLAIN } from '../../views/style.ts'

const tell = (text: string): void => void process.stderr.write(`${text}\n`)

/** Drives a run with its progress on stderr, and gives the exit code. Ctrl-C pauses it. */
export async function driveInForeground(driving: Driving, wait: boolean): Promise<number> {
  const { handle } = driving
  const interrupt = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => interrupt.abort())
  // A closed terminal or pipe must not end the run.
  process.stderr.on('error', () => {})

  let announced: string | undefined
  const announce = (run: Run): void => {
    const [question] = run.questions
    if (wait && question && question.id !== announced) {
      tell(
        safe(
          `Waiting: warpforge answer ${run.id} ${question.choices.join('|') || 'TEXT'}, or edit ${answerPath(handle.repo, run)}`,
        ),
      )
    }
    announced = question?.id
  }
  tell(`Run ${handle.run.id}`)
  handle.on('changed', (run, entries) => {
    for (const entry of entries) if (entry.type !== 'finished') tell(entryText(entry, PLAIN))
    announce(run)
  })
  const run = await drive(driving, {
    wait,
    signal: interrupt.signal,
    onActivity: () => {},
    onRefusal: (refusal) => tell(describeError(refusal).trimEnd()),
  })
  return interrupt.signal.aborted && !run.ending ? 130 : exitCodeOf(run)
}
