import { createHash } from 'node:crypto'
import type { PermissionMode } from '../engine/settings.ts'
import type { PermissionRequest } from '../engine/turn.ts'
import type { Access } from './known.ts'
import { isInside } from './paths.ts'
import { commandOf, type ToolCall } from './tool-calls.ts'

export interface Policy {
  cwd: string
  access: Access
  mode: PermissionMode
  /** Commands, in which `*` stands for any plain arguments. */
  allow: string[]
  /** Exact commands. */
  checks: string[]
}

export type Decision = 'allow' | 'deny' | 'ask'

const OWN_SERVER = 'warpforge'
const READS = ['read', 'search']
const WRITES = ['edit', 'delete', 'move']

/** Words and quoted text in which no shell finds an operator, a substitution, an escape or a second line. */
const PLAIN_COMMAND = /^(?:[^;&|<>(){}$`\\'"\p{Cc}]|'[^'\\\p{Cc}]*'|"[^"$`\\\p{Cc}]*")*$/u
const CLIMBS_OUT = /(^|[\s/=])\.\.($|[\s/])/
const LONGEST_MATCHED = 4096

function matches(pattern: string, command: string): boolean {
  const [first = '', ...parts] = pattern.trim().split('*')
  const last = parts.pop()
  if (last === undefined || !command.startsWith(first)) return false
  let position = first.length
  for (const part of parts) {
    const found = command.indexOf(part, position)
    if (found < 0) return false
    position = found + part.length
  }
  return command.slice(position).endsWith(last)
}

function isAllowedCommand(command: string, { allow, checks }: Policy): boolean {
  if ([...checks, ...allow].some((exact) => exact.trim() === command)) return true
  if (command.length > LONGEST_MATCHED || !PLAIN_COMMAND.test(command)) return false
  return !CLIMBS_OUT.test(command.replace(/['"]/g, '')) && allow.some((pattern) => matches(pattern, command))
}

function isRoutine(call: ToolCall, policy: Policy): boolean {
  const { kind = 'other', paths = [], directory = '.', server } = call
  if (server) return false
  const command = commandOf(call)
  if (command) return isInside(policy.cwd, directory) && isAllowedCommand(command, policy)
  if (kind === 'think') return true
  return [...READS, ...WRITES].includes(kind) && paths.length > 0 && paths.every((path) => isInside(policy.cwd, path))
}

/** `servers` are the MCP servers that the session was given: one that a repository's files name is not ours. */
export function decide(call: ToolCall, policy: Policy, servers: readonly string[] = []): Decision {
  if (call.kind === 'switch_mode') return 'deny'
  if (call.server === OWN_SERVER && servers.includes(OWN_SERVER)) return 'allow'
  if (policy.access === 'read' && WRITES.includes(call.kind ?? '')) return 'deny'
  if (policy.mode === 'all' || isRoutine(call, policy)) return 'allow'
  return policy.mode === 'ask' && policy.access === 'edit' ? 'ask' : 'deny'
}

function describe(call: ToolCall, cwd: string): string {
  const { kind = 'other', title = 'an unnamed tool', paths = [], directory = cwd, input } = call
  const command = commandOf(call)
  if (command) return directory === cwd ? command : `${command}\n(in ${directory})`
  if (paths.length > 0 && [...READS, ...WRITES].includes(kind)) return `${kind} ${paths.toSorted().join(', ')}`
  return [...new Set([call.server, title, input ?? paths.join(', ')])].filter(Boolean).join(' ')
}

export function requestFor(call: ToolCall, cwd: string): PermissionRequest {
  const text = describe(call, cwd)
  return { key: createHash('sha256').update(`${call.kind}\n${text}`).digest('hex').slice(0, 32), text }
}
