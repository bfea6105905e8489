import { type Report, type Review, SEVERITIES, type Severity } from '../findings/finding.ts'
import { firstBytes, oneLine } from '../text.ts'
import type { Reply } from '../turn.ts'
import { type Block, fieldsOf, proseOf, type Scan, scanBlocks, textIn } from './blocks.ts'

export type ReviewReply = { prose: string } & ({ review: Review } | { unreadable: string })

const TEXT_BYTES = 4096
const MOST_REPORTS = 200
const NO_REASON = 'The reviewer asked for changes and gave no reason. Check the whole change against the task again.'
const VERDICT_KEY = /verdict\\?["']?\s{0,20}:\s{0,20}\\?["']|\{\s{0,200}["']?verdict|request_changes/i

const SEVERITY_WORDS: [Severity, RegExp][] = [
  ['critical', /^(critical|blocker|blocking|severe|fatal)$/i],
  ['high', /^(high|major|important)$/i],
  ['low', /^(low|minor|nit|nitpick|info|informational|suggestion|style|cosmetic|trivial|optional|polish|note)$/i],
]

function readLine(value: unknown): number | undefined {
  const line = typeof value === 'string' ? Number(/\d+/.exec(value)?.[0]) : value
  return typeof line === 'number' && Number.isSafeInteger(line) && line > 0 ? line : undefined
}

function readReport(entry: unknown): Report[] {
  const fields = fieldsOf(entry)
  const description = textIn(fields.description) || textIn(fields.title) || textIn(fields.message) || textIn(entry)
  if (!description) return []
  return [
    {
      id: /^F\d{1,6}$/.exec(textIn(fields.id).toUpperCase())?.[0],
      severity: SEVERITY_WORDS.find(([, words]) => words.test(textIn(fields.severity)))?.[0] ?? 'medium',
      file: firstBytes(textIn(fields.file).replace(/^\.\//, ''), TEXT_BYTES) || undefined,
      line: readLine(fields.line),
      description: firstBytes(description, TEXT_BYTES),
      snippet: firstBytes(oneLine(joined(fields.snippet ?? fields.code)), 200) || undefined,
    },
  ]
}

const joined = (value: unknown): string => (Array.isArray(value) ? value.map(textIn).join(' ') : textIn(value))

function readReports(findings: unknown): Report[] {
  const read = Array.isArray(findings) ? findings.flatMap(readReport) : []
  const reports = [...new Map(read.map((report) => [JSON.stringify(report), report])).values()]
  if (reports.length <= MOST_REPORTS) return reports
  return SEVERITIES.flatMap((level) => reports.filter(({ severity }) => severity === level)).slice(0, MOST_REPORTS)
}

/** An approval may be a quotation if a later verdict is damaged, or if it sits inside a damaged one. */
function mayBeQuoted(text: string, { broken }: Scan, block: Block): boolean {
  const after = text.slice(block.end)
  if (!after.trim()) return false
  const firstBroken = broken[0] ?? text.length
  const lastBroken = broken.at(-1) ?? 0
  return lastBroken >= block.end || VERDICT_KEY.test(after) || VERDICT_KEY.test(text.slice(firstBroken, block.start))
}

export function readReview({ closing, whole, workedLast }: Reply): ReviewReply {
  const closed = closing.trim() !== ''
  const text = closed ? closing : whole
  const scan = scanBlocks(text)
  const prose = firstBytes(proseOf(text, scan, ['verdict']), 4 * TEXT_BYTES)
  const block = scan.blocks.findLast(({ value }) => 'verdict' in value)
  if (!block) {
    const cause = scan.broken.length > 0 ? 'its JSON block is not valid' : 'it ends with no verdict block'
    return { prose, unreadable: cause }
  }
  if (workedLast || (!closed && text.slice(block.end).trim())) {
    return { prose, unreadable: 'the review went on after its verdict' }
  }
  const verdict = textIn(block.value.verdict).toLowerCase()
  if (verdict !== 'approve' && verdict !== 'request_changes') {
    return { prose, unreadable: 'its verdict is neither approve nor request_changes' }
  }
  if (verdict === 'approve' && mayBeQuoted(text, scan, block)) {
    return { prose, unreadable: 'it has more than one verdict, and the last is not a valid block' }
  }
  const reports = readReports(block.value.findings)
  if (verdict === 'request_changes' && reports.length === 0) {
    reports.push({ severity: 'medium', description: firstBytes(prose, TEXT_BYTES) || NO_REASON })
  }
  return { prose, review: { verdict, reports } }
}
