import { resolve } from 'node:path'
import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import type { ContentBlock, RequestPermissionRequest, RequestPermissionResponse } from '@agentclientprotocol/sdk'
import prettyMs from 'pretty-ms'
import type { Activity, Attachment, Failure, PermissionRequest, Reply, Usage } from '../engine/turn.ts'
import { type Connection, type Listener, MESSAGE_LIMIT_MIB } from './connection.ts'
import { judgeEnding } from './endings.ts'
import { causeOf, failure, reported, requestFailure } from './failures.ts'
import type { Opened } from './handshake.ts'
import { dig, numberAt, textAt } from './loose.ts'
import { decide, type Policy, requestFor } from './permissions.ts'
import { TurnRecord } from './record.ts'
import { Stopwatch } from './stopwatch.ts'

export interface TurnOptions {
  text: string
  images?: Attachment[]
  /** The longest silence. */
  idleMs: number
  /** The longest that the turn may take. */
  deadlineMs: number
  signal?: AbortSignal
  onActivity(activity: Activity): void
  policy: Policy
  /** Puts a request to a person, one at a time. Both limits stand still meanwhile. */
  ask(request: PermissionRequest): Promise<boolean>
  /** Counts the time that the budget is charged. It stands still while the agent retries its provider. */
  workClock?: Stopwatch
  /** Spares the wait for late text. */
  looksComplete(reply: Reply): boolean
  /** The agent has ended a turn. Only late text, or a nudge with a response of its own, may follow. */
  onResponse?(): void
}

export interface TurnResult {
  reply: Reply
  usage: Usage
  failure?: Failure
  cancelled: boolean
}

type Ending = Pick<TurnResult, 'failure' | 'cancelled'>

const REPLY_LIMIT = 4_000_000
/** Some agents send their last text after their response. */
const QUIET_MS = 80
const QUIET_WHEN_CUT_MS = 500
const CANCEL_MS = 300
/** Some agents end their turn at every refusal. They are told to go on, unless they only come back for the same. */
const NUDGES = { inAll: 20, perRequest: 2 }
const NUDGE =
  'That request was refused, and it will be refused again. Do not stop for it: carry on with the task without it, ' +
  'then reply as you were asked to, and mention anything that you could not do.'
const CANCELLED: RequestPermissionResponse = { outcome: { outcome: 'cancelled' } }

/** One prompt, followed to its end, its failure or a limit. */
export class Turn implements Listener {
  private readonly record = new TurnRecord((activity) => this.options.onActivity(activity))
  private readonly clocks: [idle: Stopwatch, deadline: Stopwatch]
  private readonly ended: Promise<Ending>
  private end: (ending: Ending) => void = () => {}
  private over = false
  private response?: Promise<unknown>
  private questions: Promise<unknown> = Promise.resolve()
  /** The last request that was refused, and how much had been said by then. */
  private refusal?: { text: string; length: number }
  /** What the provider last answered, while the agent retries. */
  private trouble?: string

  constructor(
    private readonly connection: Connection,
    private readonly opened: Opened,
    private readonly servers: string[],
    private readonly options: TurnOptions,
  ) {
    this.ended = new Promise((settle) => {
      this.end = (ending) => {
        this.over = true
        if (connection.listener === this) connection.listener = undefined
        settle(ending)
      }
    })
    const limit = (ms: number, what: string, setting: string): Stopwatch =>
      new Stopwatch({ ms, onReached: () => this.timeOut(`${what} ${prettyMs(ms)} (${setting})`) })
    this.clocks = [
      limit(options.idleMs, 'was silent for', 'idle_timeout'),
      limit(options.deadlineMs, 'had not finished its turn after', 'turn_timeout'),
    ]
  }

  async run(): Promise<TurnResult> {
    const { connection, options } = this
    const cancel = (): void => this.end({ cancelled: true })
    options.signal?.addEventListener('abort', cancel)
    if (options.signal?.aborted) cancel()
    this.converse().then(
      (failure) => this.end({ failure, cancelled: false }),
      (error: unknown) => this.fail(requestFailure(this.opened.spec, connection, error, 'error')),
    )
    const ending = await this.ended
    for (const clock of this.clocks) clock.stop()
    this.setTrouble(undefined)
    options.signal?.removeEventListener('abort', cancel)
    if (!(await this.interrupt()) || ending.failure) await connection.close()
    connection.spokeAt = performance.now()
    connection.log = ''
    return { reply: this.record.reply, usage: this.record.usage, ...ending }
  }

  notified(method: string, params: unknown): void {
    if (dig(params, 'sessionId') !== this.opened.id) return
    if (dig(params, 'message', 'subtype') === 'api_retry') this.retrying(dig(params, 'message'))
    if (method !== 'session/update') return
    const update = dig(params, 'update')
    const thought = dig(update, 'sessionUpdate') === 'agent_thought_chunk' && textAt(update, 'content', 'text')
    this.setTrouble(this.retryCauseIn(thought || ''))
    if (!this.trouble) this.clocks[0].reset()
    this.record.add(update)
    if (this.record.length > REPLY_LIMIT) this.tooMuch(`${REPLY_LIMIT / 1e6} million characters in one turn`)
  }

  async asked({ toolCall, options: offered }: RequestPermissionRequest): Promise<RequestPermissionResponse> {
    this.clocks[0].reset()
    const call = this.record.toolCall(toolCall)
    const request = requestFor(call, this.options.policy.cwd)
    const once = offered.find(({ kind }) => kind === 'allow_once')
    const decision = once ? decide(call, this.options.policy, this.servers) : 'deny'
    const allowed = decision === 'ask' ? await this.askPerson(request) : decision === 'allow'
    if (this.over) return CANCELLED
    this.logged(`${allowed ? 'Allowed' : 'Refused'}: ${request.text}`)
    if (!allowed) this.refusal = { text: request.text, length: this.record.length }
    const option = allowed ? once : offered.find(({ kind }) => kind === 'reject_once')
    return option ? { outcome: { outcome: 'selected', optionId: option.optionId } } : CANCELLED
  }

  logged(text: string): void {
    this.setTrouble(this.retryCauseIn(text) ?? this.trouble)
    this.options.onActivity({ kind: 'log', text: text.trimEnd() })
  }

  overflowed(): void {
    this.tooMuch(`${MESSAGE_LIMIT_MIB} MiB in one message`)
  }

  private async converse(): Promise<Failure | undefined> {
    const { connection, opened, options, record } = this
    // What is still arriving belongs to an earlier turn, or to replayed history.
    await this.quiet(QUIET_MS)
    if (this.over) return undefined
    if (connection.log) options.onActivity({ kind: 'log', text: connection.log.trimEnd() })
    connection.listener = this
    let prompt: ContentBlock[] = [{ type: 'text', text: options.text }, ...this.images()]
    const nudged: string[] = []
    for (;;) {
      const response = await this.send(prompt)
      const { refusal } = this
      const silent = dig(response, 'stopReason') === 'end_turn' && record.length === refusal?.length
      const gaveUp = refusal && record.error === undefined && (silent || dig(response, 'stopReason') === 'cancelled')
      if (!gaveUp || this.over) return judgeEnding(opened.spec, response, record)
      const repeats = nudged.filter((text) => text === refusal.text).length
      if (nudged.push(refusal.text) > NUDGES.inAll || repeats === NUDGES.perRequest)
        return failure(opened.spec, 'error', 'would not go on after it was refused this', refusal.text)
      this.logged('The agent stopped at the refusal, and was told to go on.')
      record.startClosing()
      prompt = [{ type: 'text', text: NUDGE }]
    }
  }

  private async send(prompt: ContentBlock[]): Promise<unknown> {
    this.refusal = undefined
    this.response = this.connection.request('session/prompt', { sessionId: this.opened.id, prompt })
    const response = await this.response.finally(() => {
      this.response = undefined
    })
    this.record.addTokens(dig(response, 'usage'))
    this.options.onResponse?.()
    const { reply, usedTools } = this.record
    const hasText = reply.whole.trim() !== ''
    if (hasText && this.options.looksComplete(reply)) return response
    const inFence = reply.closing.split('```').length % 2 === 0
    this.connection.spokeAt = performance.now()
    await this.quiet(inFence || !(hasText || usedTools) ? QUIET_WHEN_CUT_MS : QUIET_MS)
    return response
  }

  private async quiet(ms: number): Promise<void> {
    const left = (): number => this.connection.spokeAt + ms - performance.now()
    while (!this.over && left() > 0) {
      await sleep(left())
      // Text that arrived while this process was busy is read before the silence is believed.
      await setImmediate()
    }
  }

  /** An agent that takes no images is told where they are. */
  private images(): ContentBlock[] {
    return (this.options.images ?? []).flatMap((image): ContentBlock[] => {
      if (image.kind !== 'image') return []
      const { name, mimeType, base64 } = image
      if (this.opened.takesImages) return [{ type: 'image', mimeType, data: base64 }]
      return [
        { type: 'resource_link', name, mimeType, uri: pathToFileURL(resolve(this.options.policy.cwd, name)).href },
      ]
    })
  }

  private askPerson(request: PermissionRequest): Promise<boolean> {
    const answer = this.questions.then(async () => {
      if (this.over) return false
      for (const clock of this.clocks) clock.pause()
      const allowed = await Promise.race([this.options.ask(request), this.ended]).catch(() => false)
      for (const clock of this.clocks) clock.resume()
      return allowed === true
    })
    this.questions = answer
    return answer
  }

  /** Cancels a prompt that is still open, and says whether the agent came to rest. */
  private async interrupt(): Promise<boolean> {
    if (!this.response) return true
    const settled = this.response.then(
      () => true,
      () => true,
    )
    this.connection.notify('session/cancel', { sessionId: this.opened.id })
    return Promise.race([settled, sleep(CANCEL_MS, false, { ref: false })])
  }

  private retryCauseIn(text: string): string | undefined {
    return this.opened.spec.retryNotice?.exec(text)?.[1]
  }

  private setTrouble(trouble: string | undefined): void {
    if (trouble) this.options.workClock?.pause()
    else if (this.trouble) this.options.workClock?.resume()
    this.trouble = trouble
  }

  /** Claude's notice, which is a message of its own. */
  private retrying(retry: unknown): void {
    const trouble = `the provider answered ${dig(retry, 'error_status') ?? 'nothing'} (${textAt(retry, 'error')})`
    this.setTrouble(trouble)
    this.logged(`Retrying: ${trouble}`)
    // The first 401 makes Claude refresh its token. After the second it would only try the same key for minutes.
    const hopeless = dig(retry, 'error_status') === 401 && (numberAt(retry, 'attempt') ?? 0) > 1
    if (hopeless) this.fail(reported(this.opened.spec, trouble))
  }

  private timeOut(what: string): void {
    const kind = causeOf(this.trouble ?? '') ?? 'timeout'
    this.fail(failure(this.opened.spec, kind, `${what}, and was ended`, this.trouble))
  }

  private tooMuch(amount: string): void {
    this.fail(failure(this.opened.spec, 'error', `sent more than ${amount}, and was ended`))
  }

  private fail(failure: Failure): void {
    this.end({ failure, cancelled: false })
  }
}
