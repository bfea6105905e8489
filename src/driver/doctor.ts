import { installedAgents, requireInstalled } from '../agents/catalog.ts'
import { nameOfCurrent, namesOf } from '../agents/choices.ts'
import { nextStep } from '../agents/failures.ts'
import type { AgentSpec } from '../agents/known.ts'
import { AgentFailure, AgentSession } from '../agents/session.ts'
import { Supervisor } from '../agents/supervisor.ts'
import type { Checkup } from '../engine/checkup.ts'
import { Refusal } from '../engine/refusal.ts'
import { adaptersDirectory } from '../state/home.ts'
import type { LoadedSettings } from '../state/settings.ts'
import { agentNamed } from './agent-named.ts'

const START_LIMIT_MS = 60_000
const NOTHING_KNOWN = {
  problem: null,
  fix: null,
  version: null,
  account: null,
  model: null,
  models: [],
  mode: null,
  modes: [],
}

type Findings = Pick<Checkup, 'status'> & Partial<Checkup>

async function tryOut(spec: AgentSpec, cwd: string, supervisor: Supervisor, startTimeoutMs: number): Promise<Findings> {
  try {
    const session = await AgentSession.open({ spec, cwd, access: 'edit', supervisor, startTimeoutMs })
    await session.close()
    const { version = null, account = null, models, modes } = session.opened
    const offers = {
      model: nameOfCurrent(models),
      models: namesOf(models),
      mode: nameOfCurrent(modes),
      modes: namesOf(modes),
    }
    return { status: 'ready', version, account, ...offers }
  } catch (error) {
    if (!(error instanceof AgentFailure)) throw error
    const { kind, message } = error.failure
    const fix = nextStep(spec, kind)
    return { status: kind, problem: message.replace(fix, '').trim(), fix }
  }
}

/** Opens a session with every installed or configured agent, the default first. No prompt is sent, so it is free. */
export async function examineAgents({ settings, untrusted }: LoadedSettings, cwd: string): Promise<Checkup[]> {
  const installed = installedAgents(adaptersDirectory()).map(({ id }) => id)
  const lead = settings.agent ?? installed[0]
  const supervisor = new Supervisor()

  async function examine(name: string): Promise<Checkup> {
    const checkup = { id: name, name, command: null, default: name === lead, status: 'ready', ...NOTHING_KNOWN }
    try {
      const spec = agentNamed(name, settings)
      Object.assign(checkup, { id: spec.id, name: spec.name, command: spec.command })
      requireInstalled(spec)
      const grant = untrusted?.grants.find(({ key }) => key === `agentTemplates.${spec.id}`)
      if (!grant)
        return {
          ...checkup,
          ...(await tryOut(spec, cwd, supervisor, Math.min(START_LIMIT_MS, settings.idleTimeoutMs))),
        }
      const problem = `\`${spec.command}\` comes from ${grant.file}, which you have not trusted.`
      return { ...checkup, status: 'untrusted', problem, fix: 'If you trust it, pass --trust.' }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      return { ...checkup, status: 'unavailable', problem: error.message, fix: error.hint }
    }
  }

  const names = [...(lead ? [lead] : []), ...installed, ...Object.keys(settings.agentTemplates)]
  const checkups = await Promise.all([...new Set(names)].map(examine)).finally(() => supervisor.close())
  // The default may be configured by its full name.
  return checkups.filter(({ id }, index) => checkups.findIndex((other) => other.id === id) === index)
}
