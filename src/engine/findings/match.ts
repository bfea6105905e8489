// Decides by rule whether a report repeats a finding. In doubt they are two: a duplicate costs little, a lost one much.
import { type Finding, isBlocking, isWorse, type Report } from './finding.ts'

const FILLER = new Set(
  'a an and are as at be by for in is it its of on or so that the this to was when with'.split(' '),
)
const NEAR_LINES = 5

const wordsOf = (text: string): Set<string> =>
  new Set(
    text
      .toLowerCase()
      .match(/[\p{L}\p{N}_]+/gu)
      ?.filter((word) => !FILLER.has(word)) ?? [text],
  )

const linesApart = (a: Report, b: Report): number => (a.line && b.line ? Math.abs(a.line - b.line) : 0)

function repeats(report: Report, reviewer: string, finding: Finding): boolean {
  const named = report.id === finding.id
  if (report.file !== finding.file && !(named && !report.file)) return false
  if (named && isBlocking(finding)) return true

  const [now, before] = [wordsOf(report.description), wordsOf(finding.description)]
  const shared = [...now].filter((word) => before.has(word)).length
  if (shared === now.size && shared === before.size) return true
  if (shared < 3 || (!named && linesApart(report, finding) > NEAR_LINES)) return false
  // A waiver covers what the person read, and nothing more or worse.
  if (finding.status === 'waived') {
    return !isWorse(report.severity, finding.severity) && shared >= now.size * (named ? 0.6 : 1)
  }
  // Advice on one line is worded anew in each round, and to merge it can let nothing through.
  const advice = report.severity === 'low' && finding.status === 'advisory'
  if (advice && report.snippet !== undefined && report.snippet === finding.snippet) return true
  const overlap = shared / Math.min(now.size, before.size)
  const secondOpinion = !finding.reviewers.includes(reviewer) && report.line !== undefined && shared > 3
  return overlap >= (secondOpinion ? 0.5 : 1)
}

/** The finding that a report repeats: the one that it names, else the nearest. */
export function findRepeated(report: Report, reviewer: string, candidates: Finding[]): Finding | undefined {
  const matches = candidates.filter((finding) => repeats(report, reviewer, finding))
  return (
    matches.find(({ id }) => id === report.id) ??
    matches.sort((a, b) => linesApart(report, a) - linesApart(report, b))[0]
  )
}
