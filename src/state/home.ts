import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** The user's own directory: configuration, global workflows, trust and worktrees. */
export const userDirectory = (): string => resolve(process.env.WARPFORGE_HOME || join(homedir(), '.warpforge'))

/** Where ACP adapters are installed for agents that need one. */
export const adaptersDirectory = (): string => join(userDirectory(), 'adapters')
