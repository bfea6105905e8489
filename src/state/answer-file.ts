import { rmSync, statSync } from 'node:fs'
import { answerForm, readAnswer } from '../engine/answer-file.ts'
import { describeReport, isBlocking } from '../engine/findings/finding.ts'
import { Refusal } from '../engine/refusal.ts'
import type { Answer } from '../engine/run/events.ts'
import type { Run } from '../engine/run/run.ts'
import type { Repository } from '../git/repository.ts'
import { readIfPresent, replaceFile } from './files.ts'
import { answerPath, refusalPath, reviewedOutputPath } from './places.ts'
import { readSaved } from './project-files.ts'
import { schemaComment } from './schemas.ts'

const LARGEST_FORM = 1024 * 1024

/** Differs for every save, even of the same text. */
export function savedAnswerId(repo: Repository, run: Run): string | undefined {
  const stats = statSync(answerPath(repo, run), { throwIfNoEntry: false, bigint: true })
  return stats && `${stats.ctimeNs}-${stats.size}`
}

function isOldBlankForm(path: string, open: string | undefined): boolean {
  const stats = statSync(path)
  const text = (stats.isFile() && stats.size < LARGEST_FORM && readIfPresent(path)) || ''
  const blank = /^answer:\n(?! )/m.test(text) && text.endsWith('\nready: false\n')
  return blank && !text.includes(`\nquestion: ${open}\n`)
}

/** Writes the form for the open question, or clears it away. Unless the question is new, a person's text stays. */
export function offerAnswerFile(repo: Repository, run: Run, isNew: boolean): void {
  const path = answerPath(repo, run)
  const [question] = run.questions
  const saved = savedAnswerId(repo, run)
  if (!isNew && saved && saved !== run.answeredFrom && !isOldBlankForm(path, question?.id)) return
  rmSync(refusalPath(repo, run), { force: true })
  if (!question) {
    rmSync(path, { force: true })
    return
  }
  const output = reviewedOutputPath(repo, run)
  const context = [
    ...(question.choices.includes('waive') ? run.findings.filter(isBlocking).map(describeReport) : []),
    ...(output ? [`Read it in ${output}. What you change there is used.`] : []),
  ]
  replaceFile(path, `${schemaComment('answer')}\n${answerForm(question, context)}`)
}

/** The answer that waits in answer.yaml, unless that very save was applied before. */
export function readSavedAnswer(repo: Repository, run: Run): Answer | undefined {
  const [question] = run.questions
  const file = savedAnswerId(repo, run)
  if (!question || !file || file === run.answeredFrom) return undefined
  const text = readSaved(answerPath(repo, run)) ?? ''
  if (text.includes('\0')) throw new Refusal('answer.yaml is not UTF-8 text.', 'Save it again as UTF-8.')
  const answer = readAnswer(text, question)
  return answer && { ...answer, file }
}

/** Says beside the file why it was refused, for a person who has no terminal on the run. */
export function noteRefusal(repo: Repository, run: Run, { message, hint }: Refusal): void {
  replaceFile(refusalPath(repo, run), `${message}\nhint: ${hint}\n`)
}
