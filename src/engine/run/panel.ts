// A review check: who is asked, and what their ballots amount to.
import { closeSettled, enterReview, type Mentions } from '../findings/ledger.ts'
import { count } from '../text.ts'
import type { ReviewCheck, Stage } from '../workflow/model.ts'
import { conditionHolds } from './checks.ts'
import { ask, blockingIn, panelId, stateOf, tell } from './draft.ts'
import type { CheckResult, Run } from './run.ts'
import { seatAgent } from './seating.ts'
import { panelSeats, type Seat } from './seats.ts'

export function consultPanel(run: Run, stage: Stage, check: ReviewCheck, index: number): CheckResult | undefined {
  const { ballots } = stateOf(run, stage.id).pass
  const panel = panelId(stage.id, index)
  const seats: Seat[] = []
  for (const seat of panelSeats(run, stage, index)) {
    const owed = ballots[seat.id] || blockingIn(run, panel).some(({ raisedBy }) => raisedBy.includes(seat.id))
    const holds = owed || conditionHolds(run, stage, seat.id, seat.reviewer?.when)
    if (holds === undefined) return undefined
    if (holds) seats.push(seat)
  }
  if (seats.length === 0) return { status: 'skipped' }

  const unheard = seats.filter(({ id }) => !ballots[id])
  for (const seat of unheard) seatAgent(run, 'review', stage, seat)
  if (unheard.length > 0) return undefined

  const silent = seats.filter(({ id }) => 'abstained' in (ballots[id] ?? {}))
  const quorum = Math.min(seats.length, Math.max(Math.ceil(seats.length / 2), check.quorum ?? 0))
  if (seats.length - silent.length < quorum) {
    const text = `${seats.length - silent.length} of ${count(seats.length, 'reviewer')} gave a verdict, and the quorum is ${quorum}.`
    askAboutSilence(run, stage, silent, text, [])
    return undefined
  }

  const unconfirmed = tally(run, stage, panel, seats)
  const open = blockingIn(run, panel)
  if (open.length === 0) return { status: 'passed' }
  const ids = open.map(({ id }) => id).join(', ')
  if (unconfirmed === open.length) {
    const owing = silent.filter(({ id }) => open.some(({ raisedBy }) => raisedBy.includes(id)))
    askAboutSilence(run, stage, owing, `Nobody who raised ${ids} has confirmed the fix.`, ['waive'])
    return undefined
  }
  return { status: 'failed', headline: `${count(open.length, 'blocking finding')} left open: ${ids}.`, detail: '' }
}

/** Pools the ballots in the ledger, in the panel's order. Gives how many open findings nobody has spoken on. */
function tally(run: Run, stage: Stage, panel: string, seats: Seat[]): number {
  const { round, pass } = stateOf(run, stage.id)
  const before = new Map(run.findings.map(({ id, status }) => [id, status]))
  const bySeat = new Map<string, Mentions>()
  for (const { id, name } of seats) {
    const ballot = pass.ballots[id]
    if (!ballot || 'abstained' in ballot) continue
    ballot.mentions ??= enterReview(run.findings, ballot.review, { panel, seat: id, name, round })
    bySeat.set(id, ballot.mentions)
  }
  const unconfirmed = closeSettled(blockingIn(run, panel), bySeat)
  const open = blockingIn(run, panel)
  const findings = run.findings
    .filter((finding) => open.includes(finding) || before.get(finding.id) !== finding.status)
    .map(({ id, status }) => ({ id, status }))
  if (findings.length > 0) tell(run, { type: 'findings', stage: stage.id, round, findings })
  return unconfirmed.length
}

function askAboutSilence(run: Run, stage: Stage, silent: Seat[], text: string, more: string[]): void {
  const { ballots } = stateOf(run, stage.id).pass
  const reasons = silent.flatMap(({ id, name }) => {
    const ballot = ballots[id]
    return ballot && 'abstained' in ballot ? [`${name} abstained: ${ballot.abstained}.`] : []
  })
  const topic = { about: 'silent reviewers' as const, stage: stage.id, seats: silent.map(({ id }) => id) }
  ask(run, topic, [text, ...reasons].join(' '), ['retry', 'switch', ...more, 'stop'])
}
