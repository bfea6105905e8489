// Whether a turn that the agent ended is a result. ACP has no stop reason for errors, so each vendor found its own way.
import type { Failure } from '../engine/turn.ts'
import { failure, reported } from './failures.ts'
import type { AgentSpec } from './known.ts'
import { dig, isRecord, textAt } from './loose.ts'
import type { TurnRecord } from './record.ts'

const CUT_SHORT = new Map([
  ['refusal', 'refused the task'],
  ['max_tokens', 'was cut off at its token limit'],
  ['max_turn_requests', 'was cut off at its limit of requests in one turn'],
  ['cancelled', 'cancelled its own turn'],
])

const ALLOWANCE = '(limits?|quota|allowance|credits?|balance|usage|tokens|requests)'
const SPENT = '(reached|exceeded|exhausted|depleted|used up|spent|too low|run out|ran out|hit)'
/** A notice opens with the bad news. A reply that speaks of limits opens with what was done or found. */
const LIMIT_NOTICE = new RegExp(
  `^\\W*((sorry|error|warning|notice)\\W+)?(${[
    `you('ve|’ve|'re|’re| have| are)? (\\w+ )?(${SPENT}|used|out of|no)\\b.{0,60}\\b${ALLOWANCE}`,
    `your [^.]{0,50}\\b${ALLOWANCE}\\b[^.]{0,40}\\b${SPENT}`,
    `((?!\\w+ed |the )[\\w-]+ ){0,4}${ALLOWANCE} ((is|are|has been|have been|has|was) )?${SPENT}(?! (errors?|responses?|is|are|now)\\b)`,
    `(out of|insufficient|no more|no) (\\w+ )?(credits?|quota|balance|allowance)`,
    '(429\\W+)?too many requests',
    'upgrade your plan',
  ].join('|')})\\b`,
  'i',
)
const ERROR_NOTICE = /^\W*(API Error\b|invalid api key\b|not logged in\b|authentication required\b|please run \/login)/i

/** The first text under a key that matches, at any depth that vendors use. */
function textUnder(value: unknown, key: RegExp, depth = 5): string | undefined {
  if (!isRecord(value) || depth === 0) return undefined
  for (const [name, inner] of Object.entries(value)) {
    const own = key.test(name) ? (textAt(inner) ?? textAt(inner, 'message') ?? textAt(inner, '0')) : undefined
    const found = own ?? textUnder(inner, key, depth - 1)
    if (found) return found
  }
  return undefined
}

export const errorInMeta = (meta: unknown): string | undefined => textUnder(meta, /error(s|_?message)?$|^failure$/i)

export function judgeEnding(spec: AgentSpec, response: unknown, record: TurnRecord): Failure | undefined {
  const { closing, whole } = record.reply
  const text = whole.trim()
  const empty = !text && !record.usedTools
  const meta = dig(response, '_meta')
  const error =
    errorInMeta(meta) ?? record.error ?? (empty ? textUnder(meta, /^(message|details?|reason)$/i) : undefined)
  if (error !== undefined) return reported(spec, error || closing)

  const stopReason = textAt(response, 'stopReason')
  if (stopReason !== 'end_turn') {
    const what = CUT_SHORT.get(stopReason ?? '') ?? `ended its turn for an unknown reason (${stopReason})`
    return failure(spec, 'error', what, stopReason === 'refusal' ? closing : '')
  }
  if (empty) return failure(spec, 'error', 'ended its turn without a word or an action')

  // A provider's notice is a few plain lines from an agent that did nothing else.
  if (record.usedTools || text.length > 500 || /```|"(verdict|need_user_input)"/.test(text)) return undefined
  if (LIMIT_NOTICE.test(text)) return reported(spec, text, 'rate_limit')
  return ERROR_NOTICE.test(text) ? reported(spec, text) : undefined
}
