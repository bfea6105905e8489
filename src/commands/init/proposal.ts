import { basename } from 'node:path'
import { installedAgents } from '../../agents/catalog.ts'
import type { Repository } from '../../git/repository.ts'
import { adaptersDirectory } from '../../state/home.ts'
import { findCommands } from '../../state/project-commands.ts'
import { workingFiles } from '../../state/project-files.ts'
import type { LoadedSettings } from '../../state/settings.ts'
import { findWorkflow } from '../../state/workflow-files.ts'

export const DEFAULT_WORKFLOW = 'review-loop'

export interface Proposal {
  name: string
  /** The ids of the agents that were found. */
  installed: string[]
  /** The user's default agent, when it is a template of their own. */
  own?: string
  /** None when the user's default is a template of their own, which others in the repository would lack. */
  agent?: string
  /** Another vendor's, unless the default workflow is already someone's own. */
  reviewer?: string
  checks: string[]
  test?: string
  setup?: string
}

/** `preferred` is an agent that the user has just asked for. */
export async function propose(repo: Repository, { settings }: LoadedSettings, preferred?: string): Promise<Proposal> {
  const files = workingFiles(repo)
  const installed = installedAgents(adaptersDirectory()).map(({ id }) => id)
  const lead = preferred ?? settings.agent ?? installed[0]
  const { source } = await findWorkflow(files, DEFAULT_WORKFLOW)
  return {
    name: basename(repo.root),
    installed,
    own: lead && !installed.includes(lead) && Object.hasOwn(settings.agentTemplates, lead) ? lead : undefined,
    agent: installed.find((id) => id === lead),
    reviewer: source === 'built-in' ? installed.find((id) => id !== lead) : undefined,
    ...(await findCommands(files)),
  }
}
