// An ACP agent that plays a script (see script.ts): node scripted-agent.cjs FOLDER NAME.
// It writes the protocol by hand, as scenarios need it to break the rules that the SDK would keep.
import { execSync } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

const [folder, name] = process.argv.slice(2)
const journal = join(folder, `${name}.events`)
const script = () => JSON.parse(readFileSync(join(folder, `${name}.script`), 'utf8'))
const record = (event, facts = {}) =>
  appendFileSync(journal, `${JSON.stringify({ event, pid: process.pid, at: Date.now(), ...facts })}\n`)
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)

const session = { sessionId: '', cwd: '', prompt: '', cancelled: false, stubborn: false }
const responses = new Map()

const verbs = {
  update: (update) => send({ method: 'session/update', params: { sessionId: session.sessionId, update } }),
  say: (text) => verbs.update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } }),
  write(path, text) {
    mkdirSync(dirname(join(session.cwd, path)), { recursive: true })
    writeFileSync(join(session.cwd, path), text)
  },
  shell: (command) => execSync(command, { cwd: session.cwd, stdio: 'ignore' }),
  sayOutputOf: (script) =>
    verbs.say(`${execSync(script, { cwd: session.cwd, env: { ...process.env, PROMPT: session.prompt } })}`),
  print: (line) => process.stdout.write(`${line}\n`),
  sleep,
  async gate(gate) {
    while (!session.cancelled && !existsSync(join(folder, `${gate}.open`))) await sleep(10)
  },
  resist() {
    session.stubborn = true
    process.on('SIGTERM', () => {})
    setTimeout(() => process.exit(1), 90_000)
  },
  hang: () => new Promise(() => verbs.resist()),
  async flood(fields, characters, times) {
    const update = JSON.parse(JSON.stringify(fields).replace('$TEXT', 'x'.repeat(characters)))
    for (let sent = 0; sent < times; sent++) if (!verbs.update(update)) await once(process.stdout, 'drain')
  },
  exit: (code) => process.exit(code),
  async request(method, params) {
    const id = `request-${responses.size}`
    send({ id, method, params: { sessionId: session.sessionId, ...params } })
    record('response', { method, ...(await new Promise((resolve) => responses.set(id, resolve))) })
  },
  afterwards: (...actions) => void setImmediate(() => play(actions)),
}

async function play(actions) {
  for (const { verb, args } of actions) {
    if (verb === 'end') return args[0]
    await verbs[verb](...args)
    if (session.cancelled) return { result: { stopReason: 'cancelled' } }
  }
}

/** The turn for the next prompt, counted over all of this agent's processes. */
function nextTurn() {
  const turns = [[]]
  for (const action of script().filter(({ verb }) => verb !== 'respond')) {
    turns.at(-1).push(action)
    if (['end', 'hang', 'exit'].includes(action.verb)) turns.push([])
  }
  const taken = readFileSync(journal, 'utf8').match(/^\{"event":"session\/prompt"/gm).length - 1
  return turns[Math.min(taken, turns.length - 2)]
}

const methods = {
  initialize: () => ({ result: { protocolVersion: 1, agentCapabilities: { loadSession: true } } }),
  'session/new'({ cwd }) {
    Object.assign(session, { sessionId: `${name}-${process.pid}`, cwd })
    return { result: { sessionId: session.sessionId } }
  },
  'session/load'({ sessionId, cwd }) {
    Object.assign(session, { sessionId, cwd })
    verbs.say('Replayed history.\n```json\n{"verdict":"approve"}\n```\n')
    return { result: {} }
  },
  'session/set_mode': () => ({ result: {} }),
  'session/cancel': () => void Object.assign(session, { cancelled: true }),
  async 'session/prompt'({ prompt }) {
    Object.assign(session, { cancelled: false, prompt: prompt[0].text })
    const response = await play(nextTurn())
    record('turn ended')
    return response
  },
}

async function serve({ id, method, params, ...response }) {
  if (!method) return responses.get(id)?.(response)
  record(method, params)
  const own = (await methods[method]?.(params)) ?? { error: { code: -32601, message: 'Method not found' } }
  const scripted = script().find(({ verb, args }) => verb === 'respond' && args[0] === method)?.args[1]
  if (id === undefined) return
  send({ id, ...(scripted?.result ? { result: { ...own.result, ...scripted.result } } : (scripted ?? own)) })
}

record('start')
process.stdout.on('error', () => {})
createInterface({ input: process.stdin })
  .on('line', (line) => serve(JSON.parse(line)))
  .on('close', () => session.stubborn || process.exit(0))
