import { describeReport } from '../engine/findings/finding.ts'
import type { RunDetails } from '../engine/run/details.ts'
import type { Entry } from '../engine/run/journal.ts'
import { describeUsage, indent, tellEntry } from '../engine/run/timeline.ts'
import { firstBytes, oneLine, paragraphs } from '../engine/text.ts'
import { safe } from './safe.ts'

const PROSE_LINES = 8

function clip(prose: string): string {
  const lines = prose.split('\n', PROSE_LINES + 1)
  return [...lines.slice(0, PROSE_LINES), ...(lines.length > PROSE_LINES ? ['...'] : [])].join('\n')
}

export function entryText(entry: Entry, withProse = false): string {
  const { headline, details, prose } = tellEntry(entry)
  const body = [...(withProse && prose ? [clip(prose)] : []), ...details]
  return safe([oneLine(headline), ...body.map((text) => indent(text, '    '))].join('\n'))
}

function nextCommand({ id, status, outcome, question, ownWorktree }: RunDetails): string {
  if (question) return `warpforge answer ${id} ${question.choices.join('|') || 'TEXT'}\n  or edit ${question.file}`
  if (status === 'running') return `warpforge log ${id} --follow`
  if (status !== 'finished') return `warpforge resume ${id}`
  if (outcome !== 'approved') return `warpforge resume ${id} --note TEXT`
  return ownWorktree ? `warpforge apply ${id}` : `warpforge diff ${id}, then commit it`
}

/** Where the run stands, and what to type next. */
export function standingText(run: RunDetails): string {
  const { question } = run
  const unsettled = run.findings.filter(({ status }) => status !== 'fixed')
  const state = run.outcome?.replace('_', ' ') ?? run.status
  return safe(
    paragraphs(
      `${run.id}: ${state}, round ${run.round} of ${run.maxRounds} (${describeUsage(run.usage)})`,
      run.reason !== null && indent(run.reason, '  '),
      unsettled.map((finding) => indent(`${finding.status}: ${describeReport(finding)}`, '  ')).join('\n'),
      question !== null && indent(paragraphs(question.text, question.subject, question.refused), '  '),
      `Next: ${nextCommand(run)}`,
    ),
  )
}

export const runText = (run: RunDetails, journal: Entry[]): string =>
  paragraphs(
    safe(
      `${firstBytes(oneLine(run.task), 300)}\nWorkflow ${run.workflow}${run.group ? `, group ${run.group}` : ''}, in ${run.workdir}`,
    ),
    journal
      .filter(({ type }) => type !== 'finished')
      .map((entry) => entryText(entry, true))
      .join('\n'),
    standingText(run),
  )
