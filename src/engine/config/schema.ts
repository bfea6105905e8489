import { type } from 'arktype'
import { FILLED, limitKeys } from './limits.ts'

const keys = {
  'agent?': FILLED,
  'agentTemplates?': { '[string]': { command: FILLED, 'description?': 'string' } },
  ...limitKeys,
  'test?': FILLED,
  'permissions?': "'ask' | 'deny' | 'all'",
  'allow?': [FILLED, '[]'],
  'turn_timeout?': 'string',
  'check_timeout?': 'string',
  'notify?': FILLED,
  'worktree?': { 'setup?': FILLED, 'copy?': [FILLED, '[]'] },
} as const

export const userConfigSchema = type({ 'name?': 'string', ...keys })
export const workspaceSchema = type({ name: FILLED, ...keys })

export type ConfigDocument = typeof userConfigSchema.infer
