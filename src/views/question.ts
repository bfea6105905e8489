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

export function questionText({ kind, text, subject, refused }: QuestionDetails, { paint, wrap }: Style): string {
  return paragraphs(
    `${paint('bold', paint('yellow', QUESTION_TITLES[kind]))}\n${wrap(visible(text), '  ')}`,
    subject && `  Read it first; what you change there is used:\n  ${safe(subject)}`,
    refused && wrap(paint('red', safe(`answer.yaml was refused: ${refused}`)), '  '),
  )
}

export const howToAnswer = (run: string, { choices, file }: QuestionDetails): string =>
  safe(`warpforge answer ${run} ${choices.join('|') || 'TEXT'}\n  or edit ${file}`)
