import { delimiter, join } from 'node:path'
import { quote } from 'shell-quote'
import which from 'which'
import { Refusal } from '../engine/refusal.ts'
import type { Settings } from '../engine/settings.ts'
import { didYouMean } from '../engine/suggest.ts'
import { type AgentSpec, KNOWN_AGENTS } from './known.ts'

export type { AgentSpec }

const programOf = ({ command }: AgentSpec): string => command.replace(/ .*/, '')

/** The user's PATH, then the adapters that Warpforge installed. */
export const searchPath = ({ adaptersDir }: AgentSpec): string =>
  [process.env.PATH, adaptersDir && join(adaptersDir, 'node_modules/.bin')].filter(Boolean).join(delimiter)

const onPath = (program: string, spec: AgentSpec): boolean =>
  which.sync(program, { path: searchPath(spec), nothrow: true }) !== null

/** The known agent whose program a command names, also by path or through npx. */
function agentRunBy(command: string): AgentSpec | undefined {
  const words = command.split(/[\s"']+/).map((word) => word.slice(word.lastIndexOf('/') + 1).split('@')[0])
  return KNOWN_AGENTS.find((known) => known.command.split(' ').every((word) => words.includes(word)))
}

export function findAgent(idOrName: string, templates: Settings['agentTemplates'], adaptersDir: string): AgentSpec {
  const template = Object.hasOwn(templates, idOrName) ? templates[idOrName] : undefined
  if (template) {
    const { command } = template
    return { ...agentRunBy(command), id: idOrName, name: idOrName, command, template: true, adaptersDir }
  }
  const wanted = idOrName.toLowerCase()
  const known = KNOWN_AGENTS.find(({ id, name }) => id === wanted || name.toLowerCase() === wanted)
  if (known && Object.hasOwn(templates, known.id)) return findAgent(known.id, templates, adaptersDir)
  if (known) return { ...known, adaptersDir }
  const ids = [...new Set([...Object.keys(templates), ...KNOWN_AGENTS.map(({ id }) => id)])]
  throw new Refusal(
    `There is no agent "${idOrName}".${didYouMean(idOrName, ids)}`,
    `Use one of ${ids.join(', ')}, or define it in config.yaml or the workspace file: ` +
      '`agentTemplates: { my-agent: { command: my-agent --acp } }`.',
  )
}

/** The pinned package to install, when the agent's own CLI is there and its ACP adapter is not. */
export function missingAdapter(spec: AgentSpec): string | undefined {
  if (spec.template || !spec.adapter || onPath(programOf(spec), spec)) return undefined
  return onPath(spec.adapter.cli, spec) ? spec.adapter.package : undefined
}

export const installedAgents = (adaptersDir: string): AgentSpec[] =>
  KNOWN_AGENTS.map((known) => ({ ...known, adaptersDir })).filter(
    (spec) => onPath(programOf(spec), spec) || missingAdapter(spec),
  )

export const adapterInstallCommand = (packages: string[], adaptersDir?: string): string =>
  `npm install ${adaptersDir ? `--prefix ${quote([adaptersDir])} --save-exact` : '-g'} ${packages.join(' ')}`

export function requireInstalled(spec: AgentSpec): void {
  if (spec.template || onPath(programOf(spec), spec)) return
  const adapter = missingAdapter(spec)
  if (adapter) {
    throw new Refusal(
      `${spec.name} is installed, but its ACP adapter (${programOf(spec)}) is not.`,
      `Run \`${adapterInstallCommand([adapter], spec.adaptersDir)}\`.`,
    )
  }
  throw new Refusal(
    `${spec.name} is not installed: there is no \`${spec.adapter?.cli ?? programOf(spec)}\` on PATH.`,
    `Install it${spec.install ? ` with \`${spec.install}\`` : ''}, or choose another agent. \`warpforge doctor\` lists yours.`,
  )
}

/** The command that opens a session in the agent's own CLI, from the session's working directory. */
export const openSessionCommand = (spec: AgentSpec, sessionId: string): string | undefined =>
  spec.reopen && `${spec.reopen} ${quote([sessionId])}`
