// The one model that every workflow file compiles to. It is plain JSON, as each run stores its own copy.

/** Who does a piece of work. What is left out comes from the run's lead. */
export interface Cast {
  agent?: string
  model?: string
}

export interface Condition {
  /** Holds when the run's change touches one of these globs. */
  changed?: string[]
  /** Holds when this command exits 0. With `changed`, both must hold. */
  run?: string
}

export type ContextItem = 'prompt' | 'plan' | 'implementer_summary' | 'diff'
export type Reask = 'same_session' | 'fresh'

export interface Reviewer extends Cast {
  focus?: string
  prompt?: string
  when?: Condition
}

export interface CommandCheck {
  kind: 'command'
  run: string
  expect: 'success' | 'failure'
  /** By default, the settings' `checkTimeoutMs`. */
  timeoutMs?: number
  when?: Condition
}

export interface ReviewCheck {
  kind: 'review'
  reviewers: Reviewer[]
  /** Raises the quorum above half of the reviewers. */
  quorum?: number
  reask: Reask
  context: ContextItem[]
  when?: Condition
}

export interface ApprovalCheck {
  kind: 'approval'
  question: string
  when?: Condition
}

/** A stage's `protect`, compiled to its first check. */
export interface ProtectCheck {
  kind: 'protect'
  globs: string[]
  when?: undefined
}

export type Check = CommandCheck | ReviewCheck | ApprovalCheck | ProtectCheck

export interface Fixer extends Cast {
  prompt?: string
  /** `same_session` continues in the worker's session when agent and model are the worker's. */
  reask: Reask
}

export interface Stage extends Cast {
  /** Letters, digits, `_` and `-`. The output of the stage named `plan` is `{{plan}}`. */
  id: string
  needs: string[]
  edits: boolean
  when?: Condition
  /** By default our own: the planning prompt where `edits` is false, else the implementing one. */
  prompt?: string
  checks: Check[]
  fixer: Fixer
  maxRounds: number
  onLimit: 'ask' | 'finish'
}

export interface Budget {
  timeMs?: number
  /** In US dollars. */
  cost?: number
}

export interface Workflow {
  id: string
  name: string
  description?: string
  /** Each stage comes after the stages that it needs. */
  stages: Stage[]
  idleTimeoutMs?: number
  budget?: Budget
}

/** Where a piece of work's agent is settled. */
export interface Casting {
  agent: string
  model?: string
}

/** An agent and model laid over inherited ones: a model is never passed to another agent. */
export function inherit(own: Cast, from: Casting): Casting {
  const agent = own.agent ?? from.agent
  return { agent, model: own.model ?? (agent === from.agent ? from.model : undefined) }
}
