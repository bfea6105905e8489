// OpenCode edits and runs commands unasked, and has no mode that asks. Only its permission rules can make it.
import { parseJson } from '../engine/stored-json.ts'
import { dig, isRecord } from './loose.ts'

const GUARDED = ['bash', 'edit', 'webfetch']

/** The last rule that matches wins, so the user's own are repeated after ours: what they deny stays denied. */
function askingRules(tool: string, permission: unknown): Record<string, string> {
  const rules = new Map([['*', 'ask']])
  for (const [name, own] of isRecord(permission) ? Object.entries(permission) : []) {
    if (name !== tool && name !== '*') continue
    for (const [pattern, action] of Object.entries(isRecord(own) ? own : { '*': own })) {
      rules.delete(pattern)
      rules.set(pattern, action === 'allow' || action === 'ask' ? 'ask' : 'deny')
    }
  }
  return Object.fromEntries(rules)
}

/** `config` is the output of `opencode debug config`. */
export function askingEnvironment(config: string): Record<string, string> {
  const permission = dig(parseJson(config), 'permission')
  const inherited = parseJson(process.env.OPENCODE_PERMISSION ?? '')
  // Under the tool's plain name these rules would be merged into the user's, in the user's order.
  const ours = Object.fromEntries(GUARDED.map((tool) => [`${tool}*`, askingRules(tool, permission)]))
  return { OPENCODE_PERMISSION: JSON.stringify({ ...(isRecord(inherited) && inherited), ...ours }) }
}
