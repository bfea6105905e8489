import type { Response } from '../findings/finding.ts'
import { firstBytes } from '../text.ts'
import type { Reply } from '../turn.ts'
import { fieldsOf, proseOf, scanBlocks, textIn } from './blocks.ts'

export interface WorkReply {
  prose: string
  question?: string
  responses: Response[]
}

export const SAMPLE_QUESTION = '<your question>'
const REPLY_BYTES = 256 * 1024

function readResponse(entry: unknown): Response {
  const { id, status, reason } = fieldsOf(entry)
  return {
    id: textIn(id).toUpperCase(),
    disputed: /^disput/i.test(textIn(status)),
    reason: firstBytes(textIn(reason), 2048),
  }
}

/** Reads the reply of a planner, an implementer or a fixer. */
export function readWork({ closing, whole }: Reply): WorkReply {
  const text = closing.trim() ? closing : whole
  const scan = scanBlocks(text)
  const last = (key: string): unknown => scan.blocks.findLast(({ value }) => key in value)?.value[key]
  const question = textIn(last('need_user_input'))
  const responses = last('responses')
  const prose = proseOf(text, scan, Array.isArray(responses) ? ['need_user_input', 'responses'] : ['need_user_input'])
  const kept = firstBytes(prose, REPLY_BYTES)
  return {
    prose: kept === prose ? prose : `${kept}\n[cut at 256 KiB]`,
    question: question && question !== SAMPLE_QUESTION ? firstBytes(question, 16 * 1024) : undefined,
    responses: Array.isArray(responses) ? responses.map(readResponse) : [],
  }
}

/** Whether a reply stops inside a code fence, as one does whose last chunk is still on its way. */
export const endsInsideFence = ({ whole }: Reply): boolean => (whole.match(/```/g)?.length ?? 0) % 2 === 1
