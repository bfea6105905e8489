import { blocks, type Finding, isBlocking, isWorse, type Report, type Response, type Review } from './finding.ts'
import { findRepeated } from './match.ts'

export interface Source {
  panel: string
  seat: string
  name: string
  round: number
}

/** The ids that a review holds to be blocking, and those that it only notes. */
export interface Mentions {
  blocking: string[]
  noted: string[]
}

const addOnce = <T>(list: T[], item: T): unknown => list.includes(item) || list.push(item)

function create(ledger: Finding[], report: Report, { panel, round }: Source): Finding {
  const id = `F${ledger.length + 1}`
  const finding: Finding = {
    ...report,
    id,
    status: 'advisory',
    panel,
    round,
    raisedBy: [],
    reviewers: [],
    alsoSaid: [],
  }
  ledger.push(finding)
  return finding
}

/** The first reviewer's latest words lead; the others' are kept beside them, so that merging loses nothing. */
function restate(finding: Finding, report: Report, name: string): void {
  if (!isBlocking(finding) || isWorse(report.severity, finding.severity)) finding.severity = report.severity
  if (finding.reviewers[0] === name) {
    finding.description = report.description
    finding.line = report.line ?? finding.line
    finding.snippet = report.snippet ?? finding.snippet
  } else if (report.description !== finding.description) {
    addOnce(finding.alsoSaid, report.description)
    finding.alsoSaid.splice(0, finding.alsoSaid.length - 3)
  }
}

/** Enters one review's reports in the ledger. */
export function enterReview(ledger: Finding[], review: Review, source: Source): Mentions {
  const mentions: Mentions = { blocking: [], noted: [] }
  // A reviewer who lists two things means two, however alike they read.
  let candidates = ledger.filter(({ panel, status }) => panel === source.panel || status === 'waived')
  for (const report of review.reports) {
    const finding = findRepeated(report, source.name, candidates) ?? create(ledger, report, source)
    candidates = candidates.filter((other) => other !== finding)
    const blocking = blocks(report, review)
    mentions[blocking ? 'blocking' : 'noted'].push(finding.id)
    if (finding.status === 'waived') continue
    addOnce(finding.reviewers, source.name)
    if (blocking || !isBlocking(finding)) restate(finding, report, source.name)
    if (!blocking) continue
    if (!isBlocking(finding)) Object.assign(finding, { status: 'open', raisedBy: [] })
    addOnce(finding.raisedBy, source.seat)
  }
  return mentions
}

/** Closes what nobody repeated and one who raised it let go. Gives the findings on which none of those has spoken. */
export function closeSettled(findings: Finding[], bySeat: Map<string, Mentions>): Finding[] {
  const repeated = new Set([...bySeat.values()].flatMap(({ blocking }) => blocking))
  const unconfirmed: Finding[] = []
  for (const finding of findings.filter((one) => isBlocking(one) && !repeated.has(one.id))) {
    const heard = finding.raisedBy.flatMap((seat) => bySeat.get(seat) ?? [])
    if (heard.length === 0) unconfirmed.push(finding)
    else finding.status = heard.some(({ noted }) => noted.includes(finding.id)) ? 'advisory' : 'fixed'
  }
  return unconfirmed
}

/** A fixer's word closes nothing: it is passed on to the reviewers. */
export function enterResponses(findings: Finding[], responses: Response[]): void {
  for (const finding of findings.filter(isBlocking)) {
    const response = responses.findLast(({ id }) => id === finding.id)
    finding.status = response?.disputed ? 'disputed' : 'open'
    finding.response = response?.reason || undefined
  }
}
