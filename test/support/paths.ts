import { join } from 'node:path'

export const PROJECT = join(import.meta.dirname, '../..')
export const CLI = join(PROJECT, 'bin/warpforge.cjs')
export const SCRIPTED_AGENT = join(PROJECT, '.cache/scripted-agent.cjs')
