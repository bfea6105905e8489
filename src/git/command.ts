import { spawn } from 'node:child_process'

/** A state of the repository that a person has to mend. */
export class RepositoryError extends Error {
  readonly hint: string

  constructor(message: string, hint: string) {
    super(message)
    this.hint = hint
  }
}

export interface GitOptions {
  input?: string | Uint8Array
  env?: Record<string, string>
  signal?: AbortSignal
}

export interface GitResult {
  code: number
  stdout: Buffer
  stderr: string
}

const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|IMPLICIT_WORK_TREE|SHALLOW_FILE|GRAFT_FILE|NAMESPACE|PREFIX|DIFF_OPTS|\w+_PATHSPECS)$/

/** Far above real use. Only a filter that hangs, or a drive that is gone, takes so long. */
const TIME_LIMIT_MS = 10 * 60_000

/** Hooks and aliases export these, and they would aim git, checks and agents at another repository or index. */
export function forgetInheritedRepository(): void {
  for (const name of Object.keys(process.env)) if (REPOSITORY_VARIABLES.test(name)) delete process.env[name]
}

/** Runs git without the repository's hooks, and gives its result whatever the exit code. */
export function tryGit(cwd: string, args: string[], { input, env, signal }: GitOptions = {}): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawn('git', ['-c', 'core.hooksPath=/dev/null', ...args], {
      cwd,
      env: { ...process.env, LC_ALL: 'C', ...env },
      // In a session of its own, git is not cut short by Ctrl-C while it holds a lock.
      detached: true,
      signal,
    })
    const limit = setTimeout(() => {
      reject(
        new RepositoryError(
          `Git did not finish in 10 minutes in ${cwd}.`,
          'See whether `git status` hangs there too: a filter in .gitattributes may be waiting for something.',
        ),
      )
      child.kill()
      for (const stream of child.stdio) stream?.destroy()
    }, TIME_LIMIT_MS).unref()
    child.on('close', () => clearTimeout(limit))
    const stdout: Buffer[] = []
    const stderr: Buffer[] = []
    child.stdout.on('data', (chunk) => stdout.push(chunk))
    child.stderr.on('data', (chunk) => stderr.push(chunk))
    child.stdin.on('error', () => {}).end(input)
    child.on('error', ({ message }) =>
      reject(
        new RepositoryError(
          `Could not run git in ${cwd}: ${message}`,
          'Install git, and check that the folder exists.',
        ),
      ),
    )
    child.on('close', (code) =>
      resolve({ code: code ?? 1, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString().trim() }),
    )
  })
}

export async function gitBytes(cwd: string, args: string[], options?: GitOptions): Promise<Buffer> {
  const { code, stdout, stderr } = await tryGit(cwd, args, options)
  if (code !== 0) throw new Error(`git failed: ${stderr || `${args.join(' ')} exited with ${code}`}`)
  return stdout
}

/** Git's output as text, without its last line break. */
export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  return (await gitBytes(cwd, args, options)).toString().replace(/\n$/, '')
}
