// The keys that configuration files and workflow files share.
import parseDuration from 'parse-duration'
import type { KeyPath, Problems } from '../problems.ts'
import type { Budget } from '../workflow/model.ts'

export const FILLED = /\S/

export const limitKeys = {
  'checks?': [FILLED, '[]'],
  'idle_timeout?': 'string',
  'budget?': { 'time?': 'string', 'cost?': 'number > 0' },
} as const

/** Timers cannot wait much longer. */
const LONGEST_MS = 24 * 24 * 3_600_000
const AMOUNT = /(\d{1,12}(?:\.\d{1,12})? ?[a-z]+ ?)/i

/** Every number needs a known unit: the library alone would read `10` as milliseconds and `1,5h` as 15 hours. */
export function durationMs(typed: string): number | undefined {
  const pieces = typed.trim().split(AMOUNT)
  const wellFormed = pieces.every((piece, i) => (i % 2 ? parseDuration(piece) !== null : piece === ''))
  return (wellFormed ? parseDuration(typed) : null) ?? undefined
}

export function readDuration(problems: Problems, path: KeyPath, typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined
  const ms = Math.round(durationMs(typed) ?? 0)
  if (ms > LONGEST_MS) return problems.error(path, 'must be at most 24 days.')
  return ms || problems.error(path, 'must be a duration above zero with its unit, such as 90s, 10m or 1h30m.')
}

export interface Limits {
  idleTimeoutMs?: number
  budget?: Budget
}

export function readLimits(
  problems: Problems,
  { idle_timeout, budget }: { idle_timeout?: string; budget?: { time?: string; cost?: number } },
): Limits {
  return {
    idleTimeoutMs: readDuration(problems, ['idle_timeout'], idle_timeout),
    budget: budget && { timeMs: readDuration(problems, ['budget', 'time'], budget.time), cost: budget.cost },
  }
}

/** The two budgets are separate, so a file that sets one does not lift the other. */
export const overlayLimits = (under: Required<Limits>, over: Limits): Required<Limits> => ({
  idleTimeoutMs: over.idleTimeoutMs ?? under.idleTimeoutMs,
  budget: { timeMs: over.budget?.timeMs ?? under.budget.timeMs, cost: over.budget?.cost ?? under.budget.cost },
})
