import prettyMs from 'pretty-ms'
import { Connection, type Launch } from './connection.ts'
import { AgentFailure, failure, logTail, requestFailure } from './failures.ts'
import { handshake, type Opened, type SessionOptions } from './handshake.ts'
import { dig, numberAt } from './loose.ts'
import { environmentFor } from './preflight.ts'
import { Stopwatch } from './stopwatch.ts'
import type { Supervisor } from './supervisor.ts'
import { Turn, type TurnOptions, type TurnResult } from './turn.ts'

export type { TurnOptions, TurnResult }
export { AgentFailure }

export interface OpenOptions extends SessionOptions {
  supervisor: Supervisor
  startTimeoutMs: number
  signal?: AbortSignal
}

/** One ACP session, in a process of its own. It takes one turn at a time. */
export class AgentSession {
  /** Set by `open`, before anyone else sees the session. */
  opened!: Opened
  private readonly connection: Connection
  private readonly servers: string[]
  /** In US dollars, since the session began. */
  private cost?: number
  /** The part of `cost` that an earlier turn or process has accounted for. */
  private costAccounted = 0

  private constructor({ mcpServers = [], ...launch }: OpenOptions & Launch) {
    this.connection = new Connection(launch, (_, params) => {
      const cost = dig(params, 'update', 'cost')
      if (dig(cost, 'currency') === 'USD') this.cost = numberAt(cost, 'amount') ?? this.cost
    })
    this.servers = mcpServers.map(({ name }) => name)
  }

  /** Starts the agent, with its model and mode set. Throws `AgentFailure`, and then leaves nothing running. */
  static async open(options: OpenOptions): Promise<AgentSession> {
    const { spec, cwd, supervisor, startTimeoutMs, signal } = options
    let connection: Connection | undefined
    let giveUp = (_: AgentFailure): void => {}
    const givenUp = new Promise<never>((_, reject) => {
      giveUp = reject
    })
    const tooSlow = `(\`${spec.command}\`) did not open a session within ${prettyMs(startTimeoutMs)}`
    const clock = new Stopwatch({
      ms: startTimeoutMs,
      onReached: () => giveUp(new AgentFailure(failure(spec, 'launch', tooSlow, connection && logTail(connection)))),
    })
    const abort = (): void => giveUp(new AgentFailure(failure(spec, 'error', 'was stopped while it started')))
    signal?.addEventListener('abort', abort)
    if (signal?.aborted) abort()
    try {
      const env = await Promise.race([givenUp, environmentFor(spec, cwd, supervisor)])
      const session = new AgentSession({ ...options, env })
      connection = session.connection
      session.opened = await Promise.race([givenUp, handshake(connection, options)])
      return session
    } catch (error) {
      if (!connection) throw error
      await connection.close()
      throw new AgentFailure(requestFailure(spec, connection, error, 'launch'))
    } finally {
      clock.stop()
      signal?.removeEventListener('abort', abort)
    }
  }

  get id(): string {
    return this.opened.id
  }

  /** Whether it is the session that `resume` named, with its conversation. */
  get resumed(): boolean {
    return this.opened.resumed
  }

  get alive(): boolean {
    return this.connection.alive
  }

  /** Never throws. After a failure the process is ended, and the session can be opened again by its id. */
  async prompt(options: TurnOptions): Promise<TurnResult> {
    const first = this.cost === undefined || this.costAccounted === 0
    if (first) this.costAccounted = this.cost ?? 0
    const result = await new Turn(this.connection, this.opened, this.servers, options).run()
    if (this.cost === undefined) return result
    // A total that fell was started afresh by the agent.
    const cost = this.cost >= this.costAccounted ? this.cost - this.costAccounted : this.cost
    this.costAccounted = this.cost
    return { ...result, usage: { ...result.usage, cost } }
  }

  close(): Promise<void> {
    return this.connection.close()
  }
}
