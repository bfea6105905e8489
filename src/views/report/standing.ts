// The verdict, or why there is none, with all that qualifies it.
import type { RunDetails } from '../../engine/run/details.ts'
import type { Run } from '../../engine/run/run.ts'
import type { StepRecord } from '../../engine/run/step-records.ts'
import { verdictOf } from '../../engine/run/verdict-of.ts'
import { count } from '../../engine/text.ts'

export type Tone = 'good' | 'bad' | 'warn' | 'plain'

export interface Fact {
  tone: Tone
  label: string
  /** From outside. */
  text: string
}

export interface Standing {
  tone: Tone
  headline: string
  summary: string
  /** What weakens the verdict comes first. */
  facts: Fact[]
}

const HEADLINES = {
  approved: ['good', 'Approved'],
  unapproved: ['bad', 'Not approved'],
  no_change: ['plain', 'Nothing changed'],
  stopped: ['bad', 'Stopped, not approved'],
  running: ['plain', 'Still running'],
  waiting: ['warn', 'Waiting for an answer'],
  paused: ['warn', 'Paused'],
  interrupted: ['warn', 'Interrupted'],
  finished: ['plain', 'Finished'],
} as const

const fact = (tone: Tone, label: string, text: string): Fact => ({ tone, label, text })

export function standingOf(run: Run, details: RunDetails, steps: StepRecord[]): Standing {
  const [tone, headline] = HEADLINES[details.outcome ?? details.status]
  const { base, tree, rounds, checks, reviewers, approvals, waivers } = verdictOf(run)
  const waived = waivers.map(({ id, description, reason }) =>
    fact('warn', `Waived ${id}`, `${description} (${reason || 'no reason given'})`),
  )
  const noChecks = fact('warn', 'Checks', 'no checks ran')

  if (details.outcome !== 'approved') {
    const lastReviews = new Map(steps.filter(({ kind }) => kind === 'review').map((step) => [step.who, step]))
    const silent = [...lastReviews.values()].filter(({ end }) => end === 'unreadable' || end === 'error')
    return {
      tone,
      headline,
      summary:
        details.reason ?? `There is no verdict yet. The run is in round ${details.round} of ${details.maxRounds}.`,
      facts: [
        ...(details.question ? [fact('warn', 'Open question', details.question.kind.replace('_', ' '))] : []),
        ...(steps.some(({ kind }) => kind === 'command') ? [] : [noChecks]),
        ...silent.map(({ who }) => fact('warn', 'Gave no verdict', who)),
        ...waived,
      ],
    }
  }

  const abstained = reviewers.filter(({ verdict }) => verdict === 'abstained')
  const caveats = [
    waivers.length > 0 && count(waivers.length, 'waiver'),
    abstained.length > 0 && count(abstained.length, 'abstention'),
  ].filter(Boolean)
  return {
    tone,
    headline: caveats.length > 0 ? `${headline}, with ${caveats.join(' and ')}` : headline,
    summary: `The verdict covers the change from tree ${base.slice(0, 12)} to tree ${tree.slice(0, 12)}, after ${count(rounds, 'round')}.`,
    facts: [
      ...(checks.length > 0 ? [] : [noChecks]),
      ...(reviewers.length > 0 ? [] : [fact('warn', 'Reviewers', 'none')]),
      ...abstained.map(({ name, reason }) => fact('warn', 'Abstained', `${name}: ${reason}`)),
      ...waived,
      ...checks.map((command) => fact('good', 'Check passed', command)),
      ...reviewers.flatMap(({ name, verdict }) =>
        verdict === 'abstained'
          ? []
          : fact(verdict === 'findings waived' ? 'warn' : 'good', 'Reviewer', `${name}: ${verdict}`),
      ),
      ...approvals.map((question) => fact('good', 'A person approved', question)),
    ],
  }
}
