import type { Stopwatch } from '../agents/stopwatch.ts'
import type { Supervisor } from '../agents/supervisor.ts'
import type { UntimedEvent } from '../engine/run/events.ts'
import type { Run } from '../engine/run/run.ts'
import type { Activity } from '../engine/turn.ts'
import type { AgentPool } from './agent-pool.ts'
import type { RunHandle } from './run-handle.ts'
import type { Workdir } from './workdir.ts'

/** What a step is given to do its work. */
export interface StepContext {
  /** The run as it was when the step started. */
  run: Run
  handle: RunHandle
  workdir: Workdir
  pool: AgentPool
  supervisor: Supervisor
  /** Aborted when the step is superseded, or the driver leaves. */
  signal: AbortSignal
  clock: Stopwatch
  /** Hands an event to the driver, to be recorded with its next transition. */
  post(event: UntimedEvent): void
  onActivity(activity: Activity): void
}
