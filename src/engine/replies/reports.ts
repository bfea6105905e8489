// The findings of a verdict block.
import { type Report, SEVERITIES, type Severity } from '../findings/finding.ts'
import { firstBytes, oneLine } from '../text.ts'
import { fieldsOf, textIn } from './blocks.ts'

export const TEXT_BYTES = 4096
const MOST_REPORTS = 200
const WORDS_KEY =
  /^(desc|description|title|message|issue|problem|finding|summary|details?|comment|text|body|reason|explanation)$/i

const SEVERITY_WORDS: [Severity, RegExp][] = [
  ['critical', /^(critical|blocker|blocking|severe|fatal)$/i],
  ['high', /^(high|major|important)$/i],
  ['low', /^(low|minor|nit|nitpick|info|informational|suggestion|style|cosmetic|trivial|optional|polish|note)$/i],
]

function readLine(value: unknown): number | undefined {
  const line = typeof value === 'string' ? Number(/\d+/.exec(value)?.[0]) : value
  return typeof line === 'number' && Number.isSafeInteger(line) && line > 0 ? line : undefined
}

export const severityOf = (word: string): Severity =>
  SEVERITY_WORDS.find(([, words]) => words.test(word))?.[0] ?? 'medium'

/** A finding under a key of the model's own choosing is still a finding. */
export function descriptionOf(entry: unknown): string {
  const fields = fieldsOf(entry)
  const others = Object.keys(fields).filter((key) => WORDS_KEY.test(key))
  return (
    [fields.description, fields.title, fields.message, entry, ...others.map((key) => fields[key])]
      .map(joined)
      .find(Boolean) ?? ''
  )
}

function readReport(entry: unknown): Report[] {
  const fields = fieldsOf(entry)
  const description = descriptionOf(entry)
  if (!description) return []
  return [
    {
      id: /^F\d{1,6}$/.exec(textIn(fields.id).toUpperCase())?.[0],
      severity: severityOf(textIn(fields.severity)),
      file: firstBytes(textIn(fields.file).replace(/^\.\//, ''), TEXT_BYTES) || undefined,
      line: readLine(fields.line),
      description: firstBytes(description, TEXT_BYTES),
      snippet: firstBytes(oneLine(joined(fields.snippet ?? fields.code)), 200) || undefined,
    },
  ]
}

const joined = (value: unknown): string => (Array.isArray(value) ? value.map(textIn).join(' ').trim() : textIn(value))

export function readReports(findings: unknown): Report[] {
  const read = Array.isArray(findings) ? findings.flatMap(readReport) : []
  const reports = [...new Map(read.map((report) => [JSON.stringify(report), report])).values()]
  if (reports.length <= MOST_REPORTS) return reports
  return SEVERITIES.flatMap((level) => reports.filter(({ severity }) => severity === level)).slice(0, MOST_REPORTS)
}
