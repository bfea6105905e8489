import { stripVTControlCharacters } from 'node:util'
import { firstBytes, lastBytes, paragraphs } from '../engine/text.ts'
import type { Failure } from '../engine/turn.ts'
import { type Connection, ProcessEnded } from './connection.ts'
import type { AgentSpec } from './known.ts'
import { dig, isRecord, textAt } from './loose.ts'

const AUTH_REQUIRED = -32000
const QUOTE_BYTES = 1500

/** Only for text that is known to be an error, never for a reply. */
const CAUSES: [Failure['kind'], RegExp][] = [
  [
    'rate_limit',
    /\b429\b|too many requests|rate.?limit|usage.?limit|quota|resource.?exhausted|hit your .{0,20}limit|credit balance|out of credits|overloaded|API capacity/i,
  ],
  ['login', /\b401\b|unauthori[sz]ed|authenticat|api.?key|not (logged|signed) in|\/login\b|token (has )?expired/i],
  ['model', /model.?not.?found|(unknown|invalid|unsupported) model|model\b.{0,80}(not found|not exist|not supported)/i],
]

export class AgentFailure extends Error {
  readonly failure: Failure

  constructor(failure: Failure) {
    super(failure.message)
    this.failure = failure
  }
}

export const causeOf = (words: string): Failure['kind'] | undefined => CAUSES.find(([, sign]) => sign.test(words))?.[0]

export function nextStep(spec: AgentSpec, kind: Failure['kind']): string {
  if (kind === 'launch' && Number.parseInt(process.versions.node, 10) < (spec.node ?? 0)) {
    return `\`${spec.command}\` needs Node ${spec.node} or later, and this is ${process.version}. Put a newer one first on PATH.`
  }
  return {
    launch: `Check that \`${spec.command}\` starts an ACP agent.`,
    login: `To log in, ${spec.login ?? "use the agent's own CLI"}. Then try again.`,
    model: 'Choose another model. `warpforge doctor` lists them.',
    rate_limit: 'Wait for the limit to pass, or switch to another agent.',
    timeout: 'Retry, or switch to another agent.',
    error: 'Retry, or switch to another agent.',
  }[kind]
}

/** `what` continues a sentence that begins with the agent's name, and `words` are the agent's own. */
export function failure(spec: AgentSpec, kind: Failure['kind'], what: string, words = ''): Failure {
  const quoted = firstBytes(stripVTControlCharacters(words).trim(), QUOTE_BYTES)
  return { kind, message: paragraphs(`${spec.name} ${what}${quoted ? `: ${quoted}` : '.'}`, nextStep(spec, kind)) }
}

/** An error that the agent reported, by whatever channel. */
export function reported(
  spec: AgentSpec,
  words: string,
  kind = causeOf(firstBytes(words, QUOTE_BYTES)) ?? 'error',
): Failure {
  const what: Partial<Record<Failure['kind'], string>> = {
    login: 'is not logged in',
    rate_limit: 'has reached a limit',
  }
  return failure(spec, kind, what[kind] ?? 'failed', words)
}

export const logTail = (connection: Connection): string => lastBytes(connection.log.trim(), QUOTE_BYTES)

/** A JSON-RPC error's message, with whatever its data adds. */
export function errorWords(error: unknown): string {
  const message = textAt(error, 'message') ?? String(error)
  const data = dig(error, 'data')
  const details = (isRecord(data) ? Object.values(data) : [data]).filter(
    (detail) => typeof detail === 'string' && !message.includes(detail),
  )
  return details.length > 0 ? `${message} (${details.join('; ')})` : message
}

/** Why a request was not answered with a result. `fallback` is the kind when nothing says more. */
export function requestFailure(
  spec: AgentSpec,
  connection: Connection,
  error: unknown,
  fallback: Failure['kind'],
): Failure {
  if (error instanceof AgentFailure) return error.failure
  if (error instanceof ProcessEnded) {
    return failure(spec, fallback, `(\`${spec.command}\`) ${error.message}`, logTail(connection))
  }
  const words = errorWords(error)
  const code = dig(error, 'code')
  const cause = causeOf(`${code} ${firstBytes(words, QUOTE_BYTES)}`)
  return reported(spec, words, cause ?? (code === AUTH_REQUIRED ? 'login' : fallback))
}
