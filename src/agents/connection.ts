import type {
  AnyMessage,
  ClientContext,
  RequestPermissionRequest,
  RequestPermissionResponse,
} from '@agentclientprotocol/sdk'
import { parseJson } from '../engine/stored-json.ts'
import { firstBytes, lastBytes } from '../engine/text.ts'
import { type AgentSpec, searchPath } from './catalog.ts'
import { boundedLines, TOO_LONG } from './lines.ts'
import { dig, isRecord } from './loose.ts'
import type { Supervised, Supervisor } from './supervisor.ts'

export const MESSAGE_LIMIT_MIB = 8
const LOG_BYTES = 16 * 1024

/** Whoever has the agent's ear: the turn under way. */
export interface Listener {
  notified(method: string, params: unknown): void
  asked(request: RequestPermissionRequest): Promise<RequestPermissionResponse>
  logged(text: string): void
  overflowed(): void
}

export interface Launch {
  spec: AgentSpec
  cwd: string
  env: Record<string, string>
  supervisor: Supervisor
}

/** The process ended before it answered. */
export class ProcessEnded extends Error {}

function parseMessage(line: string): AnyMessage | undefined {
  const message = parseJson(line)
  return isRecord(message) && message.jsonrpc === '2.0' ? (message as AnyMessage) : undefined
}

/** An agent's process, and JSON-RPC with it. */
export class Connection {
  listener?: Listener
  /** The end of its stderr and stray stdout since the last turn began. */
  log = ''
  /** When it last sent message text, by `performance.now()`. */
  spokeAt = -Infinity
  private closing = false
  private readonly process: Supervised
  private readonly agent: Promise<ClientContext>
  private readonly observe: Listener['notified']

  /** `observe` hears every notification, also between turns. */
  constructor({ spec, cwd, env, supervisor }: Launch, observe: Listener['notified']) {
    // Claude Code refuses to start when it believes that it runs inside itself.
    this.process = supervisor.start(spec.command, cwd, {
      ...spec.env,
      ...env,
      PATH: searchPath(spec),
      CLAUDECODE: undefined,
    })
    this.process.child.stderr.setEncoding('utf8').on('data', (text: string) => this.record(text))
    this.observe = observe
    this.agent = this.connect()
  }

  get alive(): boolean {
    const { exitCode, signalCode } = this.process.child
    return !this.closing && exitCode === null && signalCode === null
  }

  async request(method: string, params: object): Promise<unknown> {
    return (await this.agent).request(method, params)
  }

  async notify(method: string, params: object): Promise<void> {
    await (await this.agent).notify(method, params).catch(() => {})
  }

  close(): Promise<void> {
    this.closing = true
    const ending = this.process.end()
    this.process.child.stdin.end()
    return ending
  }

  private async connect(): Promise<ClientContext> {
    const messages = this.messages()
    // Reading starts now, since Node drops what an ended process wrote if nobody is reading.
    const first = messages.next()
    first.catch(() => {})
    const { client } = await import('./sdk.ts')
    let pending: typeof first | undefined = first
    const readable = new ReadableStream<AnyMessage>({
      async pull(controller) {
        const { value } = await (pending ?? messages.next())
        pending = undefined
        controller.enqueue(value)
      },
    })
    const writable = new WritableStream<AnyMessage>({
      write: (message) => void this.process.child.stdin.write(`${JSON.stringify(message)}\n`),
    })
    return client({ name: 'warpforge' })
      .onRequest(
        'session/request_permission',
        ({ params }) => this.listener?.asked(params) ?? { outcome: { outcome: 'cancelled' } },
      )
      .connect({ readable, writable }).agent
  }

  /**
   * Requests and responses, for the SDK. Its own reader answers noise with errors and queues without bound, so lines
   * are read here, and notifications are handled as they come.
   */
  private async *messages(): AsyncGenerator<AnyMessage, never> {
    try {
      for await (const line of boundedLines(this.process.child.stdout, MESSAGE_LIMIT_MIB * 2 ** 20)) {
        const message = line === TOO_LONG ? undefined : parseMessage(line)
        if (line === TOO_LONG) this.listener?.overflowed()
        else if (!message) this.record(`${firstBytes(line, LOG_BYTES)}\n`)
        else if ('id' in message) yield message
        else this.hear(message.method, message.params)
      }
    } catch (error) {
      if (dig(error, 'code') !== 'ERR_STREAM_PREMATURE_CLOSE') throw error
    }
    // An agent that closed its output is of no more use. One that is exiting gets a moment to say how.
    const impatience = setTimeout(() => this.close(), 200)
    const { how } = await this.process.ended
    clearTimeout(impatience)
    throw new ProcessEnded(how)
  }

  private hear(method: string, params: unknown): void {
    if (dig(params, 'update', 'sessionUpdate') === 'agent_message_chunk') this.spokeAt = performance.now()
    this.observe(method, params)
    this.listener?.notified(method, params)
  }

  private record(text: string): void {
    if (!text.trim()) return
    this.log = lastBytes(this.log + text, LOG_BYTES)
    this.listener?.logged(text)
  }
}
