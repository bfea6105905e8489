import { firstBytes, oneLine } from '../text.ts'
import type { Verdict } from '../verdict.ts'
import { stateOf } from './draft.ts'
import type { Ballot, Run } from './run.ts'
import { stagesThatJudged } from './schedule.ts'
import { panelSeats } from './seats.ts'

export const titleOf = (run: Run): string => firstBytes(oneLine(run.spec.task.slice(0, 1000)), 200)

function describeBallot(ballot: Ballot): Omit<Verdict['reviewers'][number], 'name'> {
  if ('abstained' in ballot) return { verdict: 'abstained', reason: ballot.abstained }
  if (ballot.mentions?.blocking.length) return { verdict: 'findings waived' }
  return { verdict: ballot.review.reports.length > 0 ? 'approved with notes' : 'approved' }
}

/** What is on record for the run's tree: only the checks that passed on that very tree. */
export function verdictOf(run: Run): Verdict {
  const passed = stagesThatJudged(run).flatMap((stage) => {
    const { pass, round } = stateOf(run, stage.id)
    return stage.checks
      .map((check, index) => ({ check, pass, round, seats: panelSeats(run, stage, index) }))
      .filter((_, index) => pass.results[index]?.status === 'passed')
  })
  return {
    run: run.id,
    task: titleOf(run),
    workflow: run.spec.workflow.id,
    base: run.base,
    tree: run.tree,
    at: run.lastStepEndedAt,
    rounds: Math.max(1, ...passed.map(({ round }) => round)),
    checks: passed.flatMap(({ check }) =>
      check.kind === 'command' ? [check.expect === 'failure' ? `${check.run} (failed, as expected)` : check.run] : [],
    ),
    reviewers: passed.flatMap(({ pass, seats }) =>
      seats.flatMap(({ id, name, model }) => {
        const ballot = pass.ballots[id]
        if (!ballot) return []
        return [{ name: model && 'review' in ballot ? `${name} (${model})` : name, ...describeBallot(ballot) }]
      }),
    ),
    approvals: passed.flatMap(({ check }) => (check.kind === 'approval' ? [check.question] : [])),
    waivers: run.findings.flatMap(({ id, description, status, waiver }) =>
      status === 'waived' ? [{ id, description, reason: waiver ?? '' }] : [],
    ),
  }
}
