// A run is plain JSON: all that a driver needs to go on from a cold start.
import type { Brief } from '../brief.ts'
import type { Finding, Review } from '../findings/finding.ts'
import type { Mentions } from '../findings/ledger.ts'
import type { Settings } from '../settings.ts'
import type { PermissionRequest, Usage } from '../turn.ts'
import type { Casting, Condition, Workflow } from '../workflow/model.ts'
import type { Entry } from './journal.ts'

export type Outcome = 'approved' | 'unapproved' | 'no_change' | 'stopped'

/** What is settled when a run starts, and never changes. */
export interface Spec {
  task: string
  workflow: Workflow
  settings: Settings
  lead: Casting
  /** `warpforge review`: the change exists, so stages start at their checks. */
  reviewOnly: boolean
  /** Git's name for the linked worktree that the run was started in, or null for the main checkout. */
  checkout: string | null
  /** The path of the run's own worktree. */
  worktree?: string
  /** The commit that was checked out at the start. */
  head: string | null
  /** What the first workers are told of earlier work: a group's brief, or a predecessor's. */
  briefing?: string
  forkOf?: string
}

export interface Run {
  format: 1
  id: string
  spec: Spec
  createdAt: number
  updatedAt: number
  base: string
  tree: string
  /** Null when detached; absent while any branch is acceptable. */
  branch?: string | null
  stages: Record<string, StageState>
  /** Steps that are due or under way. Finished ones are in the journal. */
  steps: Step[]
  /** The first is the open one. */
  questions: Question[]
  counts: { steps: number; chores: number; questions: number }
  findings: Finding[]
  /** What the person said along the way, which amends the task. */
  notes: Note[]
  sessions: Record<string, Session>
  /** Seats that the person gave to another agent. */
  recast: Record<string, Casting>
  /** Reviewers that the person skipped: when they fail again, they abstain without a question. */
  excused: string[]
  /** Keys of the permission requests that are allowed for the whole run. */
  granted: string[]
  /** False while the run may not edit, as in `review` without `--fix`. */
  fixes: boolean
  needsSetup: boolean
  /** The working tree may have changed unobserved, so nothing is decided before a new snapshot. */
  unseen: boolean
  /** An editing step was cut short, so `tree` may lack its edits. */
  partial: boolean
  restoreTo?: string
  paused: boolean
  usage: Usage & { ms: number }
  lastStepEndedAt: number
  /** How many times the configured budget may be spent. */
  allowances: { time: number; cost: number }
  ending?: { outcome: Outcome; reason: string }
  /** The driver that last took the run. One that finds another's mark here leaves. */
  driver?: string
  /** Identifies the last answer file that was applied, so that it is not applied again. */
  answeredFrom?: string
  group?: { id: string /** The revisions of the group's brief that the run has read. */; heads: string[] }
  brief?: Brief
  marks: Marks
  /** What the latest transition adds to the journal. */
  news: Entry[]
}

/** What became of a finished run's change. */
export interface Marks {
  dismissed?: boolean
  /** The run's tree when `apply` last brought it into the checkout. */
  applied?: string
  /** The working tree before and after the last `undo`. */
  undone?: { from: string; to: string }
}

export interface StageState {
  phase: 'pending' | 'working' | 'checking' | 'stuck' | 'fixing' | 'passed' | 'skipped'
  round: number
  maxRounds: number
  startTree: string
  /** The latest reply of the worker or fixer. */
  output: string
  pass: Pass
  /** What the fixer has to answer. */
  setback?: Setback
  failedTrees: string[]
  /** The last fix changed nothing, so this pass is its one hearing. */
  idleFix: boolean
  /** Command checks that rewrote files in this round. */
  rewriters: number[]
  /** It passed, and then someone else changed the tree. */
  stale: boolean
}

/** One pass through a stage's checks, all of it on one tree. */
export interface Pass {
  tree: string
  /** In the order of the checks; the next to run is the first without a result. */
  results: CheckResult[]
  conditions: Record<string, boolean>
  /** By seat. */
  ballots: Record<string, Ballot>
}

export type CheckResult = { status: 'passed' | 'skipped' } | { status: 'failed'; headline: string; detail: string }

export type Ballot = { review: Review; mentions?: Mentions } | { abstained: string }

export interface Setback {
  /** The check that failed, or none when the person asked for a change to work that had not failed. */
  check?: number
  /** The person sent for the fixer, so it is heard whatever has become of the tree. */
  asked?: boolean
  tree: string
  headline: string
  detail: string
}

export interface Note {
  text: string
  /** The agent's question, when this is its answer. */
  question?: string
}

export interface Session {
  id: string
  /** The tree that the agent knew at the end of its last whole turn. */
  tree?: string
  /** How many of the run's notes it has read. */
  notes: number
}

export type AgentTask = { kind: 'work' | 'fix' | 'review'; stage: string; seat: string }

export type Task =
  | AgentTask
  /** Starts an agent before any work is paid for, to find a missing login or model. */
  | { kind: 'launch'; seat: string }
  | { kind: 'command'; stage: string; command: string; timeoutMs: number }
  | { kind: 'protect'; stage: string; globs: string[] }
  | { kind: 'condition'; stage: string; key: string; when: Condition }
  | { kind: 'restore'; from: string; to: string }
  | { kind: 'setup' | 'look' | 'seal' }

export interface Progress {
  id: string
  /** The agent's or reviewer's name, or the command, as of its latest start. */
  who: string
  state: 'ready' | 'running' | 'blocked'
  /** How often it was started. A result of an earlier turn is dropped. */
  turn: number
  /** How many notes there were when this turn started. */
  notes: number
  /** An earlier turn failed or was cut short. */
  interrupted?: boolean
  /** The earlier turn was another agent's. */
  handedOver?: boolean
  /** The last turn ended in a question, which the person has answered. */
  answered?: boolean
  /** Why the reviewer's last reply could not be read. */
  unreadable?: string
  rateLimits?: number
  /** The person's answers to permission requests, by key, until each is used. */
  rulings?: Record<string, boolean>
}

export type Step = Task & Progress
export type AgentStep = AgentTask & Progress

export type QuestionKind = 'input' | 'limit' | 'failure' | 'permission' | 'approval' | 'tree_changed'

export type Topic =
  | { about: 'input'; step: string }
  | { about: 'permission'; step: string; request: PermissionRequest }
  | { about: 'step'; step: string /** When a driver that is waiting retries unasked. */; retryAt?: number }
  | { about: 'silent reviewers'; stage: string; seats: string[] }
  | { about: 'rewrites' | 'approval'; stage: string }
  /** `reason` is what the run ends on, if the person finishes it here. */
  | { about: 'rounds'; stage: string; reason: string }
  | { about: 'budget'; reason: string }
  | { about: 'tree' }

export type Question = Topic & { id: string; kind: QuestionKind; text: string; choices: string[] }
