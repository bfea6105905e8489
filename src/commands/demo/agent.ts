// The demo's agent, which follows a script and uses no model: node demo-agent.cjs coder|reviewer PAUSE_MS.
import { randomUUID } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { Readable, Writable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { agent, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk'
import { ATTEMPTS, FINDING, SOURCE } from './story.ts'

type UseTool = (kind: 'read' | 'edit', title: string) => Promise<void>

const [role, pause] = process.argv.slice(2)

/** It goes by the file and not by a count of turns, so that a demo that was paused can be resumed. */
async function look(useTool: UseTool): Promise<string> {
  await useTool('read', `Read ${SOURCE}`)
  return readFileSync(SOURCE, 'utf8')
}

async function code(useTool: UseTool): Promise<string> {
  const source = await look(useTool)
  const attempt = ATTEMPTS[ATTEMPTS.findIndex(({ files }) => files[SOURCE] === source) + 1]
  if (!attempt) return 'My script ends here.'
  for (const [path, text] of Object.entries(attempt.files)) {
    await useTool('edit', `Edit ${path}`)
    writeFileSync(path, text)
  }
  return attempt.reply
}

async function review(useTool: UseTool): Promise<string> {
  const [prose, verdict] = (await look(useTool)).includes('RegExp')
    ? ['The tests pass, but this opens a hole.', { verdict: 'request_changes', findings: [FINDING] }]
    : ['The addresses are compared as plain text.', { verdict: 'approve', findings: [] }]
  return `${prose}\n\`\`\`json\n${JSON.stringify(verdict)}\n\`\`\`\n`
}

agent({ name: 'warpforge-demo' })
  .onRequest('initialize', () => ({ protocolVersion: PROTOCOL_VERSION }))
  .onRequest('session/new', () => ({ sessionId: randomUUID() }))
  .onNotification('session/cancel', () => {})
  .onRequest('session/prompt', async ({ params: { sessionId }, client }) => {
    const useTool: UseTool = async (kind, title) => {
      const call = { toolCallId: randomUUID(), kind, title }
      await client.notify('session/update', { sessionId, update: { sessionUpdate: 'tool_call', ...call } })
      await sleep(Number(pause))
      const done = { sessionUpdate: 'tool_call_update', ...call, status: 'completed' } as const
      await client.notify('session/update', { sessionId, update: done })
    }
    const content = { type: 'text', text: await (role === 'reviewer' ? review : code)(useTool) } as const
    await client.notify('session/update', { sessionId, update: { sessionUpdate: 'agent_message_chunk', content } })
    return { stopReason: 'end_turn' }
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)))
