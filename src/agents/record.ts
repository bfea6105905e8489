import { firstBytes, oneLine } from '../engine/text.ts'
import type { Activity, Reply, Usage } from '../engine/turn.ts'
import { errorInMeta } from './endings.ts'
import { dig, listAt, numberAt, textAt } from './loose.ts'
import { commandOf, readToolCall, type ToolCall } from './tool-calls.ts'

const CALLS_REMEMBERED = 200
const LARGEST_CALL_REMEMBERED = 100_000
const OUTPUT_BYTES = 16 * 1024

/** What an agent said, did and spent in one turn, gathered from its updates. */
export class TurnRecord {
  readonly usage: Usage = {}
  /** Characters of message text so far. */
  length = 0
  usedTools = false
  /** An error from an update's metadata. Empty when its words come as message text. */
  error?: string
  private readonly parts: string[] = []
  private closingStart = 0
  private workedLast = false
  private readonly calls = new Map<unknown, { call: ToolCall; shown: boolean }>()
  private readonly show: (activity: Activity) => void

  constructor(show: (activity: Activity) => void) {
    this.show = show
  }

  get reply(): Reply {
    const closing = this.parts.slice(this.closingStart).join('')
    return { closing, whole: this.parts.join(''), workedLast: this.workedLast }
  }

  add(update: unknown): void {
    const text = textAt(update, 'content', 'text')
    switch (dig(update, 'sessionUpdate')) {
      case 'agent_message_chunk':
        // Qwen reports each request's tokens on an empty chunk.
        this.addTokens(dig(update, '_meta', 'usage'), ['inputTokens'])
        if (text) this.say(text)
        break
      case 'agent_thought_chunk':
        if (!text) break
        this.startClosing()
        this.show({ kind: 'thought', text })
        break
      case 'plan':
        this.startClosing()
        break
      case 'tool_call':
      case 'tool_call_update':
        this.toolCall(update)
        break
      case 'session_info_update':
        if (dig(update, '_meta', 'codex', 'threadStatus', 'type') === 'systemError') this.error ??= ''
        else if (!dig(update, '_meta', 'codex')) this.error ??= errorInMeta(dig(update, '_meta'))
    }
  }

  addTokens(usage: unknown, inputFields = ['inputTokens', 'cachedReadTokens', 'cachedWriteTokens']): void {
    const fields = { inputTokens: inputFields, outputTokens: ['outputTokens'] }
    for (const total of ['inputTokens', 'outputTokens'] as const) {
      for (const amount of fields[total].map((field) => numberAt(usage, field))) {
        if (amount !== undefined) this.usage[total] = (this.usage[total] ?? 0) + amount
      }
    }
  }

  /** Notes news of a tool call, and gives all that is known of it. */
  toolCall(message: unknown): ToolCall {
    const id = dig(message, 'toolCallId')
    const isNew = dig(message, 'sessionUpdate') === 'tool_call'
    const earlier = isNew ? undefined : this.calls.get(id)
    const call = readToolCall(message, earlier?.call)
    const status = textAt(message, 'status')
    const over = status === 'completed' || status === 'failed'
    if (!earlier) {
      this.usedTools = true
      this.workedLast = true
      this.startClosing()
    }
    // Most agents announce a call before they know its arguments.
    const telling = status !== 'pending' || Boolean(call.command ?? call.paths?.[0])
    if (telling && !earlier?.shown) this.show({ kind: 'tool', text: headline(call) })
    if (over) this.showOutput(message)
    const small = Object.values(call).reduce((size, field) => size + String(field).length, 0) < LARGEST_CALL_REMEMBERED
    this.calls.set(id, { call: small && !over ? call : {}, shown: telling || Boolean(earlier?.shown) })
    if (this.calls.size > CALLS_REMEMBERED) this.calls.delete(this.calls.keys().next().value)
    return call
  }

  startClosing(): void {
    this.closingStart = this.parts.length
  }

  private say(text: string): void {
    // Messages on either side of a tool call are separate paragraphs.
    if (this.parts.length > 0 && this.closingStart === this.parts.length) this.closingStart = this.parts.push('\n\n')
    this.parts.push(text)
    this.length += text.length
    if (text.trim()) this.workedLast = false
    this.show({ kind: 'message', text })
  }

  private showOutput(message: unknown): void {
    const output = listAt(message, 'content').map((item) => textAt(item, 'content', 'text') ?? '')
    const text = firstBytes(output.join('\n').trim(), OUTPUT_BYTES)
    if (text) this.show({ kind: 'log', text })
  }
}

function headline(call: ToolCall): string {
  const { title = call.kind ?? 'Tool', paths: [path] = [] } = call
  const command = commandOf(call)
  const named = !path || title.includes(path.slice(path.lastIndexOf('/') + 1))
  return oneLine(firstBytes(command ? `Run ${command}` : named ? title : `${title} ${path}`, 300))
}
