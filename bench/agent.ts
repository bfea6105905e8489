// The agent that every tool drives. It thinks for no time, so a timing shows only the tool.
// `agent NAME` speaks ACP. `agent -p --model NAME …` takes one turn as Cursor's CLI does, since takt has no ACP client.
// It uses no SDK, whose start-up would count against the tools that start it most often.
import { createHash } from 'node:crypto'
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Act, now, type Play, type Turn } from './support/play.ts'

const play: Play & { log: string } = JSON.parse(`${process.env.BENCH_PLAY}`)
const args = process.argv.slice(2)
const printsOnce = args[0] === '-p'
const name = `${printsOnce ? args[args.indexOf('--model') + 1] : args[0]}`
let asked = 0

const block = (value: object): string => `\n\`\`\`json\n${JSON.stringify(value)}\n\`\`\`\n`
const asks = (): boolean => name === 'coder' && asked < (play.questions ?? 0)
const draft = (): number => (existsSync('draft.txt') ? Number(readFileSync('draft.txt', 'utf8')) : 0)

function work(): [Act, string] {
  if (asks()) return ['ask', block({ need_user_input: `Which way, at fork ${++asked}?` })]
  const next = draft() + 1
  writeFileSync('draft.txt', `${next}\n`)
  if (play.files) mkdirSync('made', { recursive: true })
  for (let file = 1; file < (play.files ?? 0); file++) writeFileSync(`made/${file}.txt`, `${file} ${next}\n`.repeat(20))
  return ['write', 'Wrote draft.txt.']
}

function review(): [Act, string] {
  const content = draft() >= (play.rounds ?? 2)
  // Words of its own make each round's finding a new one.
  const description = createHash('sha1').update(`${draft()}`).digest('hex').replace(/.{8}/g, '$& ')
  const findings = content ? [] : [{ severity: 'high', file: 'draft.txt', line: 1, description }]
  const rule = printsOnce ? `[${name.toUpperCase()}:${content ? 1 : 2}]` : ''
  return [content ? 'approve' : 'reject', rule + block({ verdict: content ? 'approve' : 'request_changes', findings })]
}

async function takeTurn(): Promise<string> {
  const from = now()
  if (play.turnMs && !asks()) await sleep(play.turnMs)
  const [act, text] = name === 'coder' ? work() : review()
  appendFileSync(play.log, `${JSON.stringify({ name, act, pid: process.pid, from, to: now() } satisfies Turn)}\n`)
  return text
}

const send = (message: object): boolean => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)

const methods: Record<string, (params: { sessionId: string; cwd: string }) => object | Promise<object>> = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true }, authMethods: [] }),
  'session/new': () => ({ sessionId: crypto.randomUUID() }),
  'session/load': () => ({}),
  async 'session/prompt'({ sessionId }) {
    const say = (sessionUpdate: string, text: string) =>
      send({
        method: 'session/update',
        params: { sessionId, update: { sessionUpdate, content: { type: 'text', text } } },
      })
    const thought = 'One more thing to weigh.\n'.repeat(400)
    const chatter = name === 'coder' ? (play.chatterBytes ?? 0) : 0
    for (let sent = 0; sent < chatter; sent += thought.length) say('agent_thought_chunk', thought)
    say('agent_message_chunk', await takeTurn())
    return { stopReason: 'end_turn' }
  },
}

async function serve(line: string): Promise<void> {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) return
  const result = await methods[method]?.(params)
  send(result ? { id, result } : { id, error: { code: -32601, message: 'Method not found' } })
}

if (play.startMs) await sleep(play.startMs)
if (printsOnce) console.log(JSON.stringify({ result: await takeTurn(), session_id: name }))
else createInterface({ input: process.stdin }).on('line', serve)
