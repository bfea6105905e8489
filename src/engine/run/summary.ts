// A run in one line, kept beside it so that `list` opens no run. This file stays free of heavy imports.
import type { Outcome, QuestionKind } from './run.ts'

export type Status = 'running' | 'waiting' | 'paused' | 'interrupted' | 'finished'

export interface Summary {
  format: 1
  id: string
  /** The task on one line, cut to 200 bytes. */
  task: string
  workflow: string
  /** The group's id. */
  group: string | null
  /** As it is while a driver is alive. */
  status: Exclude<Status, 'interrupted'> | 'pausing'
  outcome: Outcome | null
  question: QuestionKind | null
  stage: string
  round: number
  maxRounds: number
  createdAt: number
  updatedAt: number
  lastStepEndedAt: number
  base: string
  tree: string
  checkout: string | null
  worktree: string | null
  forkOf: string | null
  dismissed: boolean
  /** Whether its last tree went into the checkout, and was not taken back. */
  delivered: boolean
  /** Whether `undo` has taken back all of its change. */
  undone: boolean
}

export function statusOf({ status }: Summary, driven: boolean): Status {
  if (status === 'pausing') return driven ? 'running' : 'paused'
  return status === 'running' && !driven ? 'interrupted' : status
}

/** For each run whose change a fork has carried on, that fork's id. A run that worked again afterwards has none. */
export function successors(runs: Omit<Summary, 'status'>[]): Map<string, string> {
  const lastWorked = new Map(runs.map(({ id, lastStepEndedAt }) => [id, lastStepEndedAt]))
  return new Map(
    runs.flatMap(({ id, forkOf, createdAt }) =>
      forkOf && createdAt >= (lastWorked.get(forkOf) ?? Infinity) ? [[forkOf, id]] : [],
    ),
  )
}
