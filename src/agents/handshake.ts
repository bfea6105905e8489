import { type Offer, offerOf, setMode, setModel } from './choices.ts'
import { type Connection, ProcessEnded } from './connection.ts'
import { AgentFailure, failure, reported } from './failures.ts'
import { type Access, type AgentSpec, KNOWN_AGENTS } from './known.ts'
import { dig, numberAt, textAt } from './loose.ts'

const PROTOCOL_VERSION = 1

export interface McpServer {
  name: string
  command: string
  args: string[]
  env?: Record<string, string> | { name: string; value: string }[]
}

export interface SessionOptions {
  spec: AgentSpec
  model?: string
  cwd: string
  access: Access
  /** The session to take up again. If the agent cannot, a new one opens. */
  resume?: string
  mcpServers?: McpServer[]
}

/** What an agent said of itself while its session opened. */
export interface Opened {
  id: string
  resumed: boolean
  /** With the catalog's knowledge added, when a wrapper turned out to start a known agent. */
  spec: AgentSpec
  version?: string
  /** Who is logged in, from an agent that tells. */
  account?: string
  takesImages: boolean
  models: Offer
  modes: Offer
}

const unlessEnded = (error: unknown): undefined => {
  if (error instanceof ProcessEnded) throw error
}

/** Resuming is tried first, as loading replays the whole conversation. */
async function reopen(connection: Connection, capabilities: unknown, params: object): Promise<unknown> {
  const methods = { resume: dig(capabilities, 'sessionCapabilities', 'resume'), load: dig(capabilities, 'loadSession') }
  for (const [method, offered] of Object.entries(methods)) {
    if (!offered) continue
    const session = await connection.request(`session/${method}`, params).then((result) => result ?? {}, unlessEnded)
    if (session) return session
  }
  return undefined
}

/** Claude opens a session whether or not anyone is logged in, and would fail only at the first prompt. */
async function requireLogin(
  connection: Connection,
  spec: AgentSpec,
  capabilities: unknown,
): Promise<string | undefined> {
  if (!dig(capabilities, 'auth', 'status')) return undefined
  const status = await connection.request('auth/status', {}).catch(unlessEnded)
  if (dig(status, 'state') === 'unauthenticated') throw new AgentFailure(reported(spec, '', 'login'))
  return textAt(status, 'accounts', '0', 'label')
}

export async function handshake(connection: Connection, options: SessionOptions): Promise<Opened> {
  const { model, cwd, access, resume } = options
  const hello = await connection.request('initialize', {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: {},
  })
  const introduced = textAt(hello, 'agentInfo', 'name')
  const spec = {
    ...KNOWN_AGENTS.find(({ introducedAs }) => introduced && introducedAs === introduced),
    ...options.spec,
  }
  const spoken = numberAt(hello, 'protocolVersion')
  if (spoken !== PROTOCOL_VERSION) {
    throw new AgentFailure(failure(spec, 'launch', `speaks ACP version ${spoken}, not ${PROTOCOL_VERSION}`))
  }

  const capabilities = dig(hello, 'agentCapabilities')
  const mcpServers = (options.mcpServers ?? []).map(({ env = [], ...server }) => ({
    ...server,
    env: Array.isArray(env) ? env : Object.entries(env).map(([name, value]) => ({ name, value })),
  }))
  const params = { cwd, mcpServers, _meta: spec.sessionMeta }
  const reopened = resume ? await reopen(connection, capabilities, { ...params, sessionId: resume }) : undefined
  const session = reopened ?? (await connection.request('session/new', params))
  const id = reopened ? resume : textAt(session, 'sessionId')
  if (!id) throw new AgentFailure(failure(spec, 'launch', 'opened a session without an id'))

  const account = await requireLogin(connection, spec, capabilities)
  const [models, modes] = [offerOf(session, 'model'), offerOf(session, 'mode')]
  // A change of model can change the mode, so the mode comes last.
  if (model) await setModel(connection, id, spec, models, model)
  const mode = await setMode(connection, id, spec, modes, access)
  return {
    id,
    resumed: Boolean(reopened),
    spec,
    version: textAt(hello, 'agentInfo', 'version'),
    account,
    takesImages: dig(capabilities, 'promptCapabilities', 'image') === true,
    models: { ...models, current: model ?? models.current },
    modes: { ...modes, current: mode ?? modes.current },
  }
}
