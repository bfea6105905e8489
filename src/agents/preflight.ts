import { searchPath } from './catalog.ts'
import { runCommand } from './command.ts'
import type { AgentSpec } from './known.ts'
import type { Supervisor } from './supervisor.ts'

const LIMIT_MS = 60_000
const outputs = new WeakMap<Supervisor, Map<string, Promise<string>>>()

async function outputOf(command: string, spec: AgentSpec, cwd: string, supervisor: Supervisor): Promise<string> {
  const chunks: Buffer[] = []
  const env = { PATH: searchPath(spec) }
  const onOutput = (chunk: Buffer): void => void chunks.push(chunk)
  await runCommand({ command: `exec 2>/dev/null; ${command}`, cwd, env, timeoutMs: LIMIT_MS, supervisor, onOutput })
  return Buffer.concat(chunks).toString()
}

/**
 * The variables that an agent is to start with. Its preflight runs once for all of a driver's sessions, which also
 * keeps several first starts of OpenCode from colliding as each creates its database.
 */
export async function environmentFor(
  spec: AgentSpec,
  cwd: string,
  supervisor: Supervisor,
): Promise<Record<string, string>> {
  if (!spec.preflight) return {}
  const command = spec.command.replace(/(.*\s)acp\b.*/s, `$1${spec.preflight.subcommand}`)
  const known = outputs.get(supervisor) ?? new Map<string, Promise<string>>()
  const output = known.get(command) ?? outputOf(command, spec, cwd, supervisor)
  outputs.set(supervisor, known.set(command, output))
  return spec.preflight.environment(await output)
}
