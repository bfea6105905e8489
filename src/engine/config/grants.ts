import type { PermissionMode } from '../settings.ts'
import type { Config } from './parse.ts'

/** A setting in a repository's file that runs a command or grants a permission. */
export interface Grant {
  file: string
  key: string
  value: string
}

const STRICTEST_FIRST: PermissionMode[] = ['deny', 'ask', 'all']

export const grantsOf = (file: string, key: string, values: string | string[] | undefined): Grant[] =>
  [values ?? []].flat().map((value) => ({ file, key, value }))

export function workspaceGrants(file: string, workspace: Config, user: Config): Grant[] {
  const { agentTemplates = {}, checks, test, allow, permissions = 'deny', notify, worktree } = workspace
  const loosens = STRICTEST_FIRST.indexOf(permissions) > STRICTEST_FIRST.indexOf(user.permissions ?? 'ask')
  return [
    ...Object.entries(agentTemplates).flatMap(([id, { command }]) => grantsOf(file, `agentTemplates.${id}`, command)),
    ...grantsOf(file, 'checks', checks),
    ...grantsOf(file, 'checks', test),
    ...grantsOf(file, 'allow', allow),
    ...grantsOf(file, 'permissions', loosens ? permissions : undefined),
    ...grantsOf(file, 'notify', notify),
    ...grantsOf(file, 'worktree.setup', worktree?.setup),
    ...grantsOf(file, 'worktree.copy', worktree?.copy),
  ]
}
