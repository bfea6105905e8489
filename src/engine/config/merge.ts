import type { Settings } from '../settings.ts'
import { overlayLimits } from './limits.ts'
import type { Config } from './parse.ts'

const MINUTE = 60_000

/** What a workflow's `use: checks` and `use: test` stand for. */
export interface ProjectCommands {
  checks: string[]
  test?: string
}

/** `test` is always one of the checks. Without it, the test command is the only check, or the only one named so. */
export function projectCommands({ checks = [], test }: Partial<ProjectCommands>): ProjectCommands {
  if (test) return { checks: checks.includes(test) ? checks : [...checks, test], test }
  const candidates = checks.length === 1 ? checks : checks.filter((command) => /test|spec|jest|mocha/i.test(command))
  return { checks, test: candidates.length === 1 ? candidates[0] : undefined }
}

/** The repository's keys win, and its lists win whole. */
export function mergeConfigs(
  folder: string,
  user: Config,
  workspace: Config,
): { settings: Settings; commands: ProjectCommands } {
  const both = { ...user, ...workspace }
  const commands = projectCommands({ checks: both.checks, test: workspace.checks ? workspace.test : both.test })
  const settings: Settings = {
    project: workspace.name?.trim() ?? folder,
    agent: both.agent?.trim(),
    agentTemplates: { ...user.agentTemplates, ...workspace.agentTemplates },
    checks: commands.checks,
    permissions: both.permissions ?? 'ask',
    allow: both.allow ?? [],
    ...[user, workspace].reduce(overlayLimits, { idleTimeoutMs: 10 * MINUTE, budget: {} }),
    turnTimeoutMs: workspace.turnTimeoutMs ?? user.turnTimeoutMs ?? 120 * MINUTE,
    checkTimeoutMs: workspace.checkTimeoutMs ?? user.checkTimeoutMs ?? 30 * MINUTE,
    notify: both.notify,
    worktree: { copy: [], ...user.worktree, ...workspace.worktree },
  }
  return { settings, commands }
}
