import type { Brief } from '../brief.ts'
import type { ReviewReply } from '../replies/verdict.ts'
import type { WorkReply } from '../replies/work.ts'
import type { Failure, PermissionRequest, Usage } from '../turn.ts'
import type { Marks, Run } from './run.ts'

/** The working directory as it was found. */
export interface Sighting {
  tree: string
  branch: string | null
  /** The paths that differ from the run's tree, where the step was not to change any. */
  changed: string[]
}

export type Result =
  | { kind: 'done' }
  | { kind: 'failure'; failure: Failure }
  | { kind: 'work'; reply: WorkReply }
  | { kind: 'review'; reply: ReviewReply }
  | { kind: 'command' /** Null when it ran out of time. */; code: number | null; output: string }
  | { kind: 'protect'; changed: string[] }
  | { kind: 'condition'; holds: boolean }

export interface StepReport {
  result: Result
  seen?: Sighting
  /** Awake time, without waits for a person. */
  ms?: number
  usage?: Usage
}

export interface Answer {
  /** The question that it is meant for; without one, the open question. */
  question?: string
  answer: string
  rounds?: number
  note?: string
  agent?: string
  findings?: string[]
  /** The stage's output as the person edited it before approving. */
  output?: string
  /** Identifies the answer file that it was read from. */
  file?: string
}

export type Event = { at: number } & (
  | { type: 'driver_started'; driver: string }
  /** Starts every step that is wanted. */
  | { type: 'steps_started' }
  | { type: 'session_opened'; step: string; turn: number; session: string }
  | ({ type: 'step_ended'; step: string; turn: number } & StepReport)
  | { type: 'permission_asked'; step: string; turn: number; request: PermissionRequest }
  | { type: 'ruling_used'; step: string; key: string }
  /** The driver leaves, and takes its running steps with it. */
  | { type: 'interrupted' }
  | { type: 'partial_work_seen'; tree: string }
  | ({ type: 'answered' } & Answer)
  | { type: 'paused'; now: boolean }
  | { type: 'resumed'; note?: string }
  | { type: 'stopped' }
  | { type: 'grouped'; group: Run['group'] }
  | { type: 'brief_written'; brief: Brief }
  | { type: 'marked'; marks: Marks; text?: string; tree?: string }
)

type WithoutTime<E> = E extends Event ? Omit<E, 'at'> : never
export type UntimedEvent = WithoutTime<Event>
