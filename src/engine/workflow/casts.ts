import type { Cast, Stage, Workflow } from './model.ts'

const reviewersOf = ({ checks }: Stage): Cast[] =>
  checks.flatMap((check) => (check.kind === 'review' ? check.reviewers : []))

/** Each part that a run of this workflow may need an agent for. One that names no agent is the lead's. */
export const castsOf = ({ stages }: Workflow, { works, fixes }: { works: boolean; fixes: boolean }): Cast[] =>
  stages.flatMap((stage) => [
    ...(works ? [stage] : []),
    ...reviewersOf(stage),
    ...(fixes && stage.checks.length > 0 ? [stage.fixer.agent ? stage.fixer : stage] : []),
  ])

export function mapCasts(workflow: Workflow, change: <C extends Cast>(cast: C) => C): Workflow {
  const stages = workflow.stages.map((stage) => ({
    ...change(stage),
    fixer: change(stage.fixer),
    checks: stage.checks.map((check) =>
      check.kind === 'review' ? { ...check, reviewers: check.reviewers.map(change) } : check,
    ),
  }))
  return { ...workflow, stages }
}
