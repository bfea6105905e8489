import { grantsOf } from '../engine/config/grants.ts'
import { overlayLimits } from '../engine/config/limits.ts'
import { Refusal } from '../engine/refusal.ts'
import type { Settings } from '../engine/settings.ts'
import type { Workflow } from '../engine/workflow/model.ts'
import type { Repository } from '../git/repository.ts'
import { filesAt, WORKSPACE_FILES, workingFiles } from './project-files.ts'
import { loadSettings } from './settings.ts'
import { findUntrusted, type TrustRequest } from './trust.ts'
import { findWorkflow } from './workflow-files.ts'
import { loadWorkflow, requireValid } from './workflows.ts'

export interface Setup {
  workflow: Workflow
  /** With the workflow's own `checks`, `idle_timeout` and `budget` laid over them. */
  settings: Settings
  warnings: string[]
  untrusted: TrustRequest | undefined
}

/** All that a run takes from files: from the checkout, or from the tree or commit `at`. */
export async function loadSetup(
  repo: Repository,
  { workflowId, at }: { workflowId: string; at?: string },
): Promise<Setup> {
  const files = at ? await filesAt(repo, at) : workingFiles(repo)
  const { settings, commands, warnings, untrusted, workspaceFile = WORKSPACE_FILES[0] } = await loadSettings(files)
  const loaded = await loadWorkflow(await findWorkflow(files, workflowId), commands)
  const compiled = requireValid(loaded)
  if (compiled.lacksTest) {
    const cause = compiled.checks.length > 0 ? 'it is not clear which of the checks that is' : 'none is configured'
    throw new Refusal(
      `The workflow ${workflowId} needs the project's test command, and ${cause}.`,
      `Add a line such as \`test: npm test\` to ${workspaceFile}. \`warpforge init\` writes that file.`,
    )
  }
  const own = grantsOf(loaded.file, 'run', loaded.source === 'project' ? compiled.commands : [])
  return {
    workflow: compiled.workflow,
    settings: { ...settings, checks: compiled.checks, ...overlayLimits(settings, compiled.workflow) },
    warnings: [...warnings, ...loaded.warnings],
    untrusted: findUntrusted(repo, [...(untrusted?.grants ?? []), ...own]),
  }
}
