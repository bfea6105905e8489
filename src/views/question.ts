import type { QuestionDetails } from '../engine/run/details.ts'
import type { QuestionKind } from '../engine/run/run.ts'
import { paragraphs } from '../engine/text.ts'
import { safe, visible } from './safe.ts'
import type { Style } from './style.ts'

export const QUESTION_TITLES: Record<QuestionKind, string> = {
  input: 'The agent has a question',
  limit: 'A limit was reached',
  failure: 'Something failed',
  permission: 'An agent asks for permission',
  approval: 'Your approval is needed',
  tree_changed: 'The working tree changed',
}

export const CHOICE_HINTS: Record<string, string> = {
  extend: 'let the agents go on',
  waive: 'accept findings as they are, with a reason',
  finish: 'end the run here, unapproved',
  stop: 'stop the run and leave its edits in place',
  retry: 'try again',
  switch: 'hand the step to another agent',
  skip: 'go on without this reviewer',
  allow: 'this once',
  allow_for_run: 'this very request, for the rest of the run',
  deny: 'the agent goes on without it',
  approve: 'go on',
  reject: 'send it back, with a note',
  restore: 'put the files back as the run had them',
  keep: 'go on with the files as they are now',
}

export function questionText({ kind, text, subject, refused }: QuestionDetails, { paint, wrap }: Style): string {
  return paragraphs(
    `${paint('bold', paint('yellow', QUESTION_TITLES[kind]))}\n${wrap(visible(text), '  ')}`,
    subject && `  What you change in this file before you approve is used:\n  ${safe(subject)}`,
    refused && wrap(paint('red', safe(`answer.yaml was refused: ${refused}`)), '  '),
  )
}

export const howToAnswer = (run: string, { choices, file }: QuestionDetails): string =>
  safe(`warpforge answer ${run} ${choices.join('|') || 'TEXT'}\n  or edit ${file}`)
