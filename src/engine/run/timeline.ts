// The journal in words, for timeline.md, `show` and progress lines alike.
import prettyMs from 'pretty-ms'
import { describeReport } from '../findings/finding.ts'
import type { Usage } from '../turn.ts'
import type { Entry, StepEnd } from './journal.ts'

export interface Told {
  headline: string
  /** Lines that belong under the headline. */
  details: string[]
  /** An agent's own words, which may be long. */
  prose?: string
}

const ENDS: Record<StepEnd, string> = {
  done: 'done',
  passed: 'passed',
  failed: 'failed',
  asked: 'asks a question',
  unreadable: 'gave no readable verdict',
  error: 'could not finish',
  void: 'void',
  interrupted: 'interrupted',
}

export function describeUsage({ inputTokens, outputTokens, cost, ms }: Usage & { ms?: number }): string {
  const tokens = (amount?: number): string => amount?.toLocaleString('en-US') ?? '?'
  return [
    ms !== undefined && prettyMs(Math.round(ms), { secondsDecimalDigits: ms < 10_000 ? 1 : 0 }),
    (inputTokens ?? outputTokens) !== undefined && `${tokens(inputTokens)} tokens in, ${tokens(outputTokens)} out`,
    cost !== undefined && `$${cost.toFixed(cost < 0.1 ? 4 : 2)}`,
  ]
    .filter(Boolean)
    .join(', ')
}

export function tellEntry(entry: Entry): Told {
  switch (entry.type) {
    case 'step_started': {
      const place = entry.round ? ` (${entry.stage}, round ${entry.round})` : ''
      return { headline: `${entry.step}: ${entry.who}${place}`, details: [] }
    }
    case 'step_ended': {
      const { review } = entry
      const verdict = review && entry.end === 'done' && (review.verdict === 'approve' ? 'approves' : 'requests changes')
      const facts = [entry.model, describeUsage({ ...entry.usage, ms: entry.ms })].filter(Boolean).join(', ')
      return {
        headline: `${entry.step}: ${entry.who} ${verdict || ENDS[entry.end]}${facts && ` (${facts})`}`,
        details: review?.reports.map(describeReport) ?? [],
        // A failure's text is in the question that follows it.
        prose: entry.end === 'error' ? undefined : entry.text,
      }
    }
    case 'findings': {
      const states = entry.findings.map(({ id, status }) => `${id} ${status}`).join(', ')
      return { headline: `Findings after round ${entry.round}: ${states}`, details: [] }
    }
    case 'question':
      return { headline: `Question ${entry.id} (${entry.kind})`, details: [entry.text] }
    case 'answer':
      return { headline: `Answer to ${entry.id}: ${entry.answer}`, details: entry.note ? [entry.note] : [] }
    case 'notice':
      return { headline: entry.text, details: [] }
    case 'finished':
      return { headline: `Finished: ${entry.outcome.replace('_', ' ')}`, details: [entry.text] }
  }
}

export const indent = (text: string, margin: string): string => text.replace(/^(?=.)/gm, margin)

/** Everything that came from outside goes in an indented block, where Markdown shows it as text. */
export function entryAsMarkdown(entry: Entry): string {
  const { headline, details, prose } = tellEntry(entry)
  const time = new Date(entry.at).toISOString().replace('T', ' ').slice(0, 19)
  const body = [prose, details.join('\n')].filter(Boolean).map((text) => `\n${indent(`${text}`, '      ')}\n`)
  return `- ${time} ${indent(headline.replace(/[<[\\]/g, '\\$&'), '  ').trimStart()}\n${body.join('')}${body.length > 0 ? '\n' : ''}`
}
