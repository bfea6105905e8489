// How findings and checks fared, round by round.
import type { Entry } from '../../engine/run/journal.ts'
import type { StepRecord } from '../../engine/run/step-records.ts'
import type { ReportedFinding } from './report.ts'
import type { Tone } from './standing.ts'

export interface Round {
  stage: string
  round: number
  checks: StepRecord[]
  /** Finding ids. `kept` were raised earlier and still block; `closed` are fixed, or now only advisory. */
  raised: string[]
  kept: string[]
  closed: string[]
}

export function roundsOf(journal: Entry[], steps: StepRecord[]): Round[] {
  const rounds = new Map<string, Round>()
  const roundAt = (stage: string, round: number): Round => {
    const key = `${round} ${stage}`
    const found = rounds.get(key) ?? { stage, round, checks: [], raised: [], kept: [], closed: [] }
    rounds.set(key, found)
    return found
  }
  for (const step of steps) {
    if (step.kind === 'command' || step.kind === 'review') roundAt(step.stage ?? '', step.round ?? 1).checks.push(step)
  }
  const firstSeen = new Map<string, Round>()
  for (const entry of journal) {
    if (entry.type !== 'findings') continue
    const round = roundAt(entry.stage, entry.round)
    for (const { id, status } of entry.findings) {
      if (!firstSeen.has(id)) firstSeen.set(id, round)
      if (status === 'fixed' || (status === 'advisory' && firstSeen.get(id) !== round)) round.closed.push(id)
      else round[firstSeen.get(id) === round ? 'raised' : 'kept'].push(id)
    }
  }
  // A panel that is heard twice in a round names its findings twice.
  for (const round of rounds.values()) {
    for (const key of ['raised', 'kept', 'closed'] as const) round[key] = [...new Set(round[key])]
  }
  return [...rounds.values()]
}

export const STATUS_TONES: Record<ReportedFinding['status'], Tone> = {
  open: 'bad',
  disputed: 'bad',
  waived: 'warn',
  advisory: 'plain',
  fixed: 'good',
}

export function resultOf({ end, review }: Pick<StepRecord, 'end' | 'review'>): { tone: Tone; word: string } {
  if (end === 'done' && review) {
    return review.verdict === 'approve' ? { tone: 'good', word: 'approves' } : { tone: 'bad', word: 'requests changes' }
  }
  if (end === 'passed' || end === 'failed') return { tone: end === 'passed' ? 'good' : 'bad', word: end }
  if (end === 'done' || !end) return { tone: 'plain', word: end ?? 'unfinished' }
  return { tone: 'warn', word: end === 'unreadable' ? 'no verdict' : end }
}
