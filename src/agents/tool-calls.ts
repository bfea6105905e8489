import { dig, isRecord, listAt, textAt } from './loose.ts'

/** What the policy needs to know of a tool call, whichever agent made it. */
export interface ToolCall {
  kind?: string
  title?: string
  command?: string
  /** Where the command is to run. */
  directory?: string
  paths?: string[]
  /** The MCP server that the tool belongs to. */
  server?: string
  /** Its arguments as JSON, for a tool that is neither a command nor about files. */
  input?: string
}

const PATH_KEYS = /^(file_?path|notebook_path|absolute_path|dir_path|path|source|destination|(old|new|move)_?path)$/i

function commandIn(input: unknown): string | undefined {
  const words = listAt(input, 'command').map(String)
  if (words.length === 0) {
    const command = textAt(input, 'command') ?? textAt(input, 'cmd')
    return command && [command, ...listAt(input, 'args')].join(' ')
  }
  const throughShell = words.length === 3 && /^(\/usr)?(\/bin\/)?(ba|z)?sh -l?c$/.test(`${words[0]} ${words[1]}`)
  return throughShell ? words[2] : words.join(' ')
}

function pathsIn(call: unknown): string[] {
  const input = dig(call, 'rawInput')
  // OpenCode lists the files of a patch, with where each is moved to, under `files`.
  const named = [input, ...listAt(input, 'files')].flatMap((fields) => (isRecord(fields) ? Object.entries(fields) : []))
  return [
    ...[...listAt(call, 'locations'), ...listAt(call, 'content')].map((item) => textAt(item, 'path')),
    ...named.map(([key, value]) => (PATH_KEYS.test(key) ? textAt(value) : undefined)),
  ].filter((path) => path !== undefined)
}

/** Read only from fields that the agent fills in itself: a title or an argument is the model's to choose. */
function serverOf(call: unknown): string | undefined {
  if (dig(call, '_meta', 'is_mcp_tool_call')) return textAt(call, 'rawInput', 'server')
  const tool =
    textAt(call, 'name') ?? textAt(call, '_meta', 'claudeCode', 'toolName') ?? textAt(call, '_meta', 'toolName')
  return textAt(call, '_meta', 'gemini-cli', 'mcp', 'server_name') ?? tool?.match(/^mcp__(.+)__/)?.[1]
}

/** Adds what a message says about a tool call to what earlier ones said. */
export function readToolCall(message: unknown, earlier: ToolCall = {}): ToolCall {
  const input = dig(message, 'rawInput')
  const kind = textAt(message, 'kind') ?? earlier.kind
  const hasInput = isRecord(input) && kind !== 'edit' && Object.keys(input).length > 0
  return {
    kind,
    title: textAt(message, 'title') ?? earlier.title,
    command: commandIn(input) ?? earlier.command,
    directory: ['cwd', 'workdir', 'directory'].map((key) => textAt(input, key)).find(Boolean) ?? earlier.directory,
    paths: [...new Set([...(earlier.paths ?? []), ...pathsIn(message)])],
    server: serverOf(message) ?? earlier.server,
    input: hasInput ? JSON.stringify(input) : earlier.input,
  }
}

/** The shell command of a call that runs one. Gemini gives it only as the title. */
export function commandOf({ kind, command, title, input, server }: ToolCall): string | undefined {
  return kind === 'execute' && !server ? (command ?? (input ? undefined : title))?.trim() : undefined
}
