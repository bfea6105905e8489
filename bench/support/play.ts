// What passes between the benchmark and its agent.

/** The coder writes numbered drafts, and reviewers approve from draft number `rounds` on. */
export interface Play {
  rounds?: number
  startMs?: number
  turnMs?: number
  /** How many the coder asks, without delay, before it works. */
  questions?: number
  /** How many each draft changes. */
  files?: number
  /** How much the coder thinks aloud in each turn. */
  chatterBytes?: number
}

export type Act = 'write' | 'ask' | 'approve' | 'reject'

export interface Turn {
  name: string
  act: Act
  pid: number
  from: number
  to: number
}

/** In milliseconds, on a clock that all processes share. */
export const now = (): number => Number(process.hrtime.bigint()) / 1e6
