// Everything about a new run that can be refused, settled before anything is changed.
import { type AgentSpec, installedAgents } from '../agents/catalog.ts'
import { Refusal } from '../engine/refusal.ts'
import { checksOnly } from '../engine/run/create.ts'
import type { Run, Spec } from '../engine/run/run.ts'
import { checkTask } from '../engine/run/task.ts'
import type { Settings } from '../engine/settings.ts'
import type { Attachment } from '../engine/turn.ts'
import { castsOf, mapCasts } from '../engine/workflow/casts.ts'
import { tryGit } from '../git/command.ts'
import { type Repository, resolveRevision } from '../git/repository.ts'
import { checkoutName } from '../git/worktrees.ts'
import { adaptersDirectory } from '../state/home.ts'
import { loadSetup } from '../state/setup.ts'
import type { TrustRequest } from '../state/trust.ts'
import { agentNamed } from './agent-named.ts'

export interface RunRequest {
  task: string
  workflow?: string
  agent?: string
  model?: string
  attachments?: Attachment[]
  group?: string
  worktree?: boolean
  /** Judges the change that exists: since the merge base with `base`, or else since HEAD. */
  review?: { base?: string; fix: boolean }
}

export interface Prepared extends Pick<Run, 'fixes' | 'group' | 'brief'> {
  spec: Spec
  attachments: Attachment[]
  /** The tree that the change is measured from, if it is not the working tree as it is now. */
  base?: string
  ownWorktree: boolean
  /** For the caller to settle with the person before the run starts. */
  agents: AgentSpec[]
  untrusted?: TrustRequest
  warnings: string[]
}

async function mergeBase(repo: Repository, revision: string): Promise<string> {
  const commit = await resolveRevision(repo, `${revision}^{commit}`)
  if (!commit)
    throw new Refusal(
      `There is no commit "${revision}".`,
      'Name a branch or commit that is here; fetch it first if need be.',
    )
  const { code, stdout } = await tryGit(repo.root, ['merge-base', commit, 'HEAD'])
  if (code === 0) return stdout.toString().trim()
  throw new Refusal(`HEAD and ${revision} have no common history here.`, 'In a shallow clone: git fetch --unshallow')
}

async function treeOf(repo: Repository, commit: string | undefined): Promise<string> {
  return (
    (commit && (await resolveRevision(repo, `${commit}^{tree}`))) ||
    `${(await tryGit(repo.root, ['mktree'])).stdout}`.trim()
  )
}

function defaultAgent(settings: Settings): string {
  const agent = settings.agent ?? installedAgents(adaptersDirectory())[0]?.id
  if (agent) return agent
  throw new Refusal(
    'No coding agent was found on PATH.',
    'Install Claude Code, Codex, Gemini CLI, OpenCode or Qwen Code, or name one with --agent. `warpforge demo` needs none.',
  )
}

export async function prepareRun(repo: Repository, request: RunRequest): Promise<Prepared> {
  const { review, attachments = [] } = request
  const task = checkTask(request.task)
  // A branch does not pick its own judges.
  const at = review?.base === undefined ? undefined : await mergeBase(repo, review.base)
  const [head, setup] = await Promise.all([
    resolveRevision(repo, 'HEAD'),
    loadSetup(repo, { workflowId: request.workflow ?? 'review-loop', at }),
  ])
  const { settings, untrusted, warnings } = setup

  const identify = (name: string): string => agentNamed(name, settings).id
  const chosen = review ? checksOnly(setup.workflow) : setup.workflow
  if (chosen.stages.length === 0)
    throw new Refusal(
      `The workflow ${chosen.id} has no checks to judge a change by.`,
      'Choose another with --workflow.',
    )
  const workflow = mapCasts(chosen, (cast) => ({ ...cast, agent: cast.agent && identify(cast.agent) }))
  const casts = castsOf(workflow, { works: !review, fixes: review?.fix ?? true })
  const needsLead = casts.some(({ agent }) => !agent)
  const lead = {
    agent: identify(
      request.agent ?? (needsLead || settings.agent ? defaultAgent(settings) : (casts[0]?.agent ?? 'claude')),
    ),
    model: request.model,
  }
  const agents = [...new Set(casts.map(({ agent }) => agent ?? lead.agent))].map((id) => agentNamed(id, settings))
  if ((request.agent || request.model) && !agents.some(({ id }) => id === lead.agent))
    warnings.push(`--agent and --model change nothing here, as the workflow ${workflow.id} names every part's agent.`)

  if (request.worktree && !review)
    warnings.push(...(await (await import('./worktree.ts')).warnOfEditsLeftBehind(repo, settings.worktree)))

  const group =
    request.group === undefined ? undefined : await (await import('./groups/briefs.ts')).enterGroup(repo, request.group)
  return {
    spec: {
      task,
      workflow,
      settings,
      lead,
      reviewOnly: Boolean(review),
      checkout: checkoutName(repo),
      head: head ?? null,
      briefing: group?.briefing,
    },
    fixes: review?.fix ?? true,
    group: group && { id: group.id, heads: group.heads },
    base: review && (await treeOf(repo, at ?? head)),
    ownWorktree: request.worktree ?? false,
    attachments,
    agents,
    untrusted,
    warnings: [...warnings, ...(group?.warnings ?? [])],
  }
}
