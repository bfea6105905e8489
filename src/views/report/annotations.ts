// GitHub Actions workflow commands: one for the verdict, and one for each finding that is not fixed.
import { paragraphs } from '../../engine/text.ts'
import { safe } from '../safe.ts'
import { clip, type Report, type ReportedFinding } from './report.ts'
import { STATUS_TONES } from './rounds.ts'

const MESSAGE_BYTES = 16_000
const LEVELS = { bad: 'error', warn: 'warning', plain: 'notice', good: 'notice' }

const escaped = (text: string, special: RegExp): string => text.replace(special, encodeURIComponent)

function command(level: string, properties: Record<string, string | number | undefined>, message: string): string {
  const pairs = Object.entries(properties).flatMap(([key, value]) =>
    value ? `${key}=${escaped(safe(`${value}`), /[%\n:,]/g)}` : [],
  )
  return `::${level} ${pairs.join(',')}::${escaped(clip(message, MESSAGE_BYTES), /[%\n]/g)}`
}

function annotate(finding: ReportedFinding): string {
  const { id, severity, status, file, line, description, response, waiver } = finding
  return command(
    LEVELS[STATUS_TONES[status]],
    { file, line: file && line, title: `${id} (${severity}, ${status})` },
    paragraphs(description, response && `The fixer: ${response}`, waiver && `Waived: ${waiver}`),
  )
}

export function asAnnotations({ run, standing, findings }: Report): string {
  const qualified = standing.facts.some(({ tone }) => tone === 'warn')
  const level = run.outcome !== 'approved' ? 'error' : qualified ? 'warning' : 'notice'
  const lines = [standing.summary, ...standing.facts.map(({ label, text }) => `${label}: ${clip(text, 500)}`)]
  return [
    command(level, { title: `Warpforge: ${standing.headline}` }, lines.join('\n')),
    ...findings.filter(({ status }) => status !== 'fixed').map(annotate),
  ].join('\n')
}
