import type { RunHandle } from '../../../driver/run-handle.ts'
import type { QuestionDetails } from '../../../engine/run/details.ts'
import type { Entry } from '../../../engine/run/journal.ts'
import type { Activity } from '../../../engine/turn.ts'
import { readSavedAnswer } from '../../../state/answer-file.ts'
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

/** The open question, unless the driver is about to take its answer from a file that was saved in its absence. */
export function questionToShow({ repo, run }: RunHandle): QuestionDetails | null {
  const question = questionOf(repo, run)
  try {
    return question && !question.refused && readSavedAnswer(repo, run) ? null : question
  } catch {
    return question
  }
}

/** Plain lines, for pipes and logs. */
export function plainProgress(handle: RunHandle, wait: boolean): Progress {
  let shown: string | undefined
  const print = (texts: string[]): void => {
    const question = wait && handle.run.questions[0]?.id !== shown && questionToShow(handle)
    if (question) {
      texts.push(questionText(question, PLAIN), `Waiting: ${howToAnswer(handle.run.id, question)}`)
      shown = question.id
    }
    for (const text of texts) process.stderr.write(`${text}\n`)
  }
  return {
    say: (text) => print([text]),
    changed: (entries) => print(entries.filter(isNews).map((entry) => entryText(entry, PLAIN))),
    activity() {},
    async close() {},
  }
}
