import { join } from 'node:path'
import { BUNDLES, type Sandbox } from '../support/sandbox.ts'

export const TASK = 'Write the next draft.'
export const REVIEWERS = ['reviewer-a', 'reviewer-b', 'reviewer-c']
export const ROLES = ['coder', ...REVIEWERS]
export const AGENT = [process.execPath, join(BUNDLES, 'agent.js')]

/** The command that starts the agent of a role. */
export type Cast = (role: string) => string[]

export const scripted: Cast = (role) => [...AGENT, role]

export const quoted = (words: string[]): string => words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ')

export interface Tool {
  name: string
  cli: string[]
  /** Configures the tool, and gives the command for one loop: implement, three reviewers, fix, three reviewers. */
  loop(box: Sandbox): string[]
  /** Stores this many entries, nearly all named `entry-N`, and gives the command that lists them. */
  list(box: Sandbox, entries: number): Promise<string[]>
  /** The folder that it is installed in, with all that it depends on. */
  installed(): string
}
