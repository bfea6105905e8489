import { Stopwatch } from './stopwatch.ts'
import type { Supervisor } from './supervisor.ts'

export interface CommandOptions {
  command: string
  cwd: string
  /** Added to this process's environment. */
  env?: NodeJS.ProcessEnv
  timeoutMs: number
  signal?: AbortSignal
  supervisor: Supervisor
  onOutput(chunk: Buffer): void
}

export interface CommandResult {
  /** Null when the command did not come to its own end. */
  code: number | null
  timedOut: boolean
}

/** Runs a command through the shell with no input. Whatever it started ends with it. */
export async function runCommand(options: CommandOptions): Promise<CommandResult> {
  const { command, cwd, env, timeoutMs, signal, supervisor, onOutput } = options
  if (signal?.aborted) return { code: null, timedOut: false }
  // A shell reports only on the last line of a script, and a failure on any other must not pass.
  const strict = command.trim().includes('\n') ? 'set -e; ' : ''
  // One pipe for both streams keeps their lines in order.
  const { child, ended, end } = supervisor.start(`exec 2>&1 </dev/null; ${strict}${command}`, cwd, env)
  child.stdout.on('data', onOutput)
  child.stderr.on('data', onOutput)
  let timedOut = false
  const clock = new Stopwatch({
    ms: timeoutMs,
    onReached: () => {
      timedOut = true
      end()
    },
  })
  child.on('exit', () => clock.stop())
  signal?.addEventListener('abort', end)
  const { code } = await ended
  clock.stop()
  signal?.removeEventListener('abort', end)
  // A command may well answer SIGTERM with exit code 0, and that is no pass.
  return { code: timedOut || signal?.aborted ? null : code, timedOut }
}
