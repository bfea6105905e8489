import type { RunHandle } from '../../../driver/run-handle.ts'
import type { Entry } from '../../../engine/run/journal.ts'
import type { Activity } from '../../../engine/turn.ts'
import { questionOf } from '../../../state/run-details.ts'
import { entryText } from '../../../views/entry.ts'
import { howToAnswer, questionText } from '../../../views/question.ts'
import { PLAIN } from '../../../views/style.ts'

/** How a driven run is shown on stderr. */
export interface Progress {
  changed(entries: Entry[]): void
  activity(step: string, activity: Activity): void
  say(text: string): void
  close(): Promise<void>
}

/** A question is shown when it is the open one, and the ending with the run's last lines. */
export const isNews = ({ type }: Entry): boolean => type !== 'question' && type !== 'finished'

/** Plain lines, for pipes and logs. */
export function plainProgress(handle: RunHandle, wait: boolean): Progress {
  const say = (text: string): void => void process.stderr.write(`${text}\n`)
  let shown: string | undefined
  return {
    say,
    changed(entries) {
      for (const entry of entries.filter(isNews)) say(entryText(entry, PLAIN))
      const { repo, run } = handle
      const question = wait && run.questions[0]?.id !== shown && questionOf(repo, run)
      if (question) say(`${questionText(question, PLAIN)}\nWaiting: ${howToAnswer(run.id, question)}`)
      shown = run.questions[0]?.id
    },
    activity() {},
    async close() {},
  }
}
