import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** The user's own directory: configuration, global workflows, trust and worktrees. */
export const userDirectory = (): string => resolve(process.env.WARPFORGE_HOME || join(homedir(), '.warpforge'))
