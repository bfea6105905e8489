import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { onTestFinished } from 'vitest'
import { CLI } from '../support/paths.ts'
import { block, say } from '../support/script.ts'

export const BRIEF = { goal: 'Subtract exactly', nextStep: 'Test negative numbers' }

/** The text fallback, as an agent without the tool writes it. */
export const handoff = (fields) => say(block({ session_handoff: { ...BRIEF, ...fields } }))

/** The official client, on a server. `call` gives a tool's data, or `{ refused }` with its message. */
async function connect(server) {
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(new StdioClientTransport(server))
  onTestFinished(() => client.close())
  return {
    instructions: client.getInstructions(),
    tools: async () => (await client.listTools()).tools.map(({ name }) => name),
    async call(name, input = {}) {
      const { isError, content, structuredContent } = await client.callTool({ name, arguments: input })
      return isError ? { refused: content[0].text } : structuredContent
    },
  }
}

export const chat = (repo, args = [], env = {}) =>
  connect({ command: process.execPath, args: [CLI, 'mcp', ...args], cwd: repo.dir, env: { ...repo.world.env, ...env } })

/** Starts the server that an agent was last offered, as that agent would. */
export function offeredTo(world, agent, method = 'session/new') {
  const [{ command, args, env }] = world.events(agent, method).at(-1).mcpServers
  return connect({ command, args, cwd: '/', env: Object.fromEntries(env.map(({ name, value }) => [name, value])) })
}

export const inOrder = (...parts) =>
  new RegExp(parts.map((part) => part.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')).join('.*'), 's')
