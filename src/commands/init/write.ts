import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { stringify } from 'yaml'
import { grantsOf } from '../../engine/config/grants.ts'
import { projectCommands } from '../../engine/config/merge.ts'
import type { Repository } from '../../git/repository.ts'
import { WORKSPACE_FILES } from '../../state/project-files.ts'
import { schemaComment, writeSchemas } from '../../state/schemas.ts'
import { rememberTrust } from '../../state/trust.ts'
import { PROJECT_WORKFLOWS } from '../../state/workflow-files.ts'
import { DEFAULT_WORKFLOW, type Proposal } from './proposal.ts'

const [WORKSPACE] = WORKSPACE_FILES
const WORKFLOW = `${PROJECT_WORKFLOWS}/${DEFAULT_WORKFLOW}.yaml`

function workspaceText({ name, agent, reviewer, checks, test, setup }: Proposal): string {
  const unclear = test && checks.includes(test) && projectCommands({ checks }).test !== test
  return `${schemaComment('workspace')}
${stringify({ name })}
# Does the work${reviewer ? `. ${reviewer} reviews it: see workflows/${DEFAULT_WORKFLOW}.yaml` : ', and reviews it in a separate session'}.
${agent ? `agent: ${agent}` : '# agent: claude'}

# Must pass, in this order, before a reviewer is asked. A failure goes back to the agent.
${checks.length > 0 ? stringify({ checks }) : '# checks: [make lint, make test]\n'}${unclear ? stringify({ test }) : ''}
# Commands that agents may run unasked, besides the checks.
# allow: [make build, npm run *]

# The run asks you when it reaches either. The cost is in US dollars.
# budget: { time: 2h, cost: 5 }

# Prepares the directory of a \`run --worktree\`.
# worktree: { ${setup ? `setup: ${setup}, ` : ''}copy: [.env] }
`
}

const workflowText = (reviewer: string): string => `${schemaComment('workflow')}
# The built-in ${DEFAULT_WORKFLOW}, with a reviewer who did not write the change. Delete this file to go back.
name: Implement + review loop
review:
  reviewers: # 1 to 4, each with an optional model and focus
    - agent: ${reviewer}
`

/** Gives the paths that it wrote. Checks that the user has `agreed` to are not asked about again. */
export function writeProposal(repo: Repository, proposal: Proposal, agreed: boolean): string[] {
  const { reviewer, checks } = proposal
  const files = { [WORKSPACE]: workspaceText(proposal), ...(reviewer && { [WORKFLOW]: workflowText(reviewer) }) }
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(repo.root, path)), { recursive: true })
    writeFileSync(join(repo.root, path), text, { flag: 'wx' })
  }
  writeSchemas(join(repo.root, '.warpforge'))
  if (agreed) rememberTrust({ repository: repo.commonDir, grants: grantsOf(WORKSPACE, 'checks', checks) })
  return Object.keys(files)
}

/** A verdict does not cover edits that were there before its run, so `verify` needs these in a commit of their own. */
export const describeWritten = (paths: string[]): string =>
  `Wrote ${paths.join(' and ')}.\nCommit .warpforge on its own: a verdict covers only what its run changed.`
