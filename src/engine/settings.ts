import type { Budget } from './workflow/model.ts'

export type PermissionMode = 'ask' | 'deny' | 'all'

/** The user's and the repository's configuration, merged, with every default filled in. Each run keeps a copy. */
export interface Settings {
  /** The workspace file's `name`, else the folder's. */
  project: string
  agent?: string
  agentTemplates: Record<string, { command: string; description?: string }>
  /** Commands for every version 1 workflow. They are in its stage's checks once the workflow is compiled. */
  checks: string[]
  permissions: PermissionMode
  allow: string[]
  /** `idle_timeout`, 10 minutes by default. */
  idleTimeoutMs: number
  /** `turn_timeout`, 2 hours by default: the longest that one turn may take, however busy it looks. */
  turnTimeoutMs: number
  /** `check_timeout`, 30 minutes by default. */
  checkTimeoutMs: number
  budget: Budget
  notify?: string
  worktree: { setup?: string; copy: string[] }
}
