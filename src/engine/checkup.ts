import type { Failure } from './turn.ts'

/** What `doctor` found out about one agent. Its fields are a contract. */
export interface Checkup {
  id: string
  name: string
  command: string | null
  /** Whether it leads a run that names no agent. */
  default: boolean
  /** `unavailable` and `untrusted` agents were not started. */
  status: 'ready' | 'unavailable' | 'untrusted' | Failure['kind']
  problem: string | null
  fix: string | null
  version: string | null
  /** Who is logged in, from an agent that tells. */
  account: string | null
  model: string | null
  models: string[]
  /** The mode that it is put in for editing. */
  mode: string | null
  modes: string[]
}
