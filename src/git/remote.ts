import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { RepositoryError, tryGit } from './command.ts'
import { isLeftover, scratchName } from './leftovers.ts'
import { withoutCredentials } from './locations.ts'
import { listRefs, type Ref } from './refs.ts'
import { type Repository, resolveRevision } from './repository.ts'
import { type Combine, mergeNotes } from './write-notes.ts'

/** The other side could not be reached, or said no. Nothing local is lost. */
export class RemoteError extends RepositoryError {
  /** It ran out of time, and did not fail outright. */
  silent = false
}

export interface Remote {
  /** A remote's name, a URL or a path. */
  location: string
  silenceMs: number
  /** Ends all work with this remote. */
  deadline: AbortSignal
  /** Ends the processes with this text in their environment. Git leaves its ssh or HTTP helper waiting when stopped. */
  endProcesses(mark: string): Promise<void>
}

// Git, its credential manager and ssh fail instead of asking for anything.
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS: 'false',
  SSH_ASKPASS_REQUIRE: 'force',
}
const NEEDS_LOGIN = /terminal prompts disabled|Authentication failed|Permission denied \(|Host key verification failed/
const LOST_RACE = /\((fetch first|non-fast-forward)\)|but expected|reference already exists|\.lock': File exists/
const MOST_PUSHES = 30

function explain(remote: Remote, error: Error): RemoteError {
  const fail = (what: string, hint: string): RemoteError =>
    new RemoteError(withoutCredentials(`${remote.location} ${what}`), hint)
  if ('plugin' in error && (error.plugin === 'timeout' || error.plugin === 'abort')) {
    return Object.assign(fail('did not answer in time.', 'Check the connection, then try again.'), { silent: true })
  }
  if (NEEDS_LOGIN.test(error.message)) {
    const hint = 'Set up a git credential helper or an ssh agent, until `git ls-remote` works there without asking.'
    return fail('wants a password, a key or a host check, and Warpforge never prompts for one.', hint)
  }
  const lines = error.message.split(/[\r\n]+/).map((line) => line.trim())
  const causes = lines.filter(
    (line) => /^(fatal|remote|ssh|error|!)[: ]/.test(line) && !/\d+%|Total \d|: \d+, done/.test(line),
  )
  const cause = (causes.length > 0 ? causes : lines).slice(0, 3).join(' ').slice(0, 600)
  const what = /rejected\]/.test(error.message) ? 'refused the notes' : 'is out of reach'
  return fail(`${what}: ${cause}`, 'Check the address and your access to it, then try again.')
}

/** Git's output, or undefined if it failed in the way that is `expected`. */
async function talk(repo: Repository, remote: Remote, args: string[], expected?: RegExp): Promise<string | undefined> {
  const { simpleGit } = await import('simple-git')
  const mark = randomUUID()
  const env = { ...process.env, ...NO_PROMPTS, LC_ALL: 'C', WARPFORGE_CALL: mark }
  try {
    return await simpleGit({
      baseDir: repo.root,
      config: ['core.hooksPath=/dev/null'],
      // The person's own environment and settings decide how a remote is reached.
      allowEnvironment: Object.keys(env),
      allowConfig: ['*'],
      unsafe: { allowUnsafeConfigEnvCount: true },
      timeout: { block: remote.silenceMs },
      abort: remote.deadline,
      errors: (error, { exitCode }) => error ?? (exitCode ? new Error(`git exited with ${exitCode}`) : undefined),
    })
      .env(env)
      .raw(args)
  } catch (error) {
    if (expected?.test((error as Error).message)) return undefined
    const failure = explain(remote, error as Error)
    if (failure.silent) await remote.endProcesses(mark)
    throw failure
  }
}

const FETCH = [
  'fetch',
  '--progress',
  '--no-tags',
  '--no-prune',
  '--refmap=',
  '--no-write-fetch-head',
  '--no-auto-gc',
  '--no-recurse-submodules',
]
const INCOMING = 'refs/warpforge/incoming/'
const PUSH = ['push', '--progress', '--no-verify', '--no-follow-tags', '--no-recurse-submodules']

/** Fetches the refs that match a name or a glob into private refs, which last while `use` runs. */
export async function withFetched<T>(
  repo: Repository,
  remote: Remote,
  pattern: string,
  use: (refs: Ref[]) => Promise<T>,
): Promise<T> {
  const incoming = `${INCOMING}${scratchName()}/`
  const args = [...FETCH, '--', remote.location, `${pattern}:${incoming}${pattern}`]
  await talk(repo, remote, args, /couldn't find remote ref/)
  const all = await listRefs(repo, INCOMING)
  const fetched = all.filter(({ name }) => name.startsWith(incoming))
  try {
    return await use(fetched.map((ref) => ({ ...ref, name: ref.name.slice(incoming.length) })))
  } finally {
    const input = [...fetched, ...all.filter(({ name }) => isLeftover(name))]
      .map(({ name }) => `delete ${name}\n`)
      .join('')
    if (input) await tryGit(repo.root, ['update-ref', '--stdin'], { input })
  }
}

/** Takes in the remote's notes, and gives the commit that the remote has. */
export const pullNotes = (
  repo: Repository,
  remote: Remote,
  ref: string,
  combine: Combine,
): Promise<string | undefined> =>
  withFetched(repo, remote, ref, async ([theirs]) => {
    if (theirs) await mergeNotes(repo, ref, theirs.oid, combine)
    return theirs?.oid
  })

/** Never by force: false if the remote has notes that this commit lacks. */
export async function pushNotes(repo: Repository, remote: Remote, ref: string, commit: string): Promise<boolean> {
  const args = [...PUSH, '--', remote.location, `${commit}:${ref}`]
  return (await talk(repo, remote, args, LOST_RACE)) !== undefined
}

/** Fetches, merges and pushes until both sides have the same commit, or a push is no longer wanted. Gives the remote's. */
export async function exchangeNotes(
  repo: Repository,
  remote: Remote,
  ref: string,
  combine: Combine,
  wantsPush = async (): Promise<boolean> => true,
): Promise<string | undefined> {
  for (let tries = 0; tries < MOST_PUSHES; tries++) {
    const theirs = await pullNotes(repo, remote, ref, combine)
    const ours = await resolveRevision(repo, ref)
    if (!ours || ours === theirs || !(await wantsPush())) return theirs
    if (await pushNotes(repo, remote, ref, ours)) return ours
    await sleep(Math.random() * Math.min(500, 20 * 2 ** tries))
  }
  throw new RemoteError(
    withoutCredentials(`${remote.location} stayed busy with other writers.`),
    `Try again. If nobody is writing there, a killed git has left ${ref}.lock: remove it.`,
  )
}

/** Gives a shallow clone more of the history behind these commits. No ref moves. */
export async function deepen(repo: Repository, remote: Remote, commits: string[], depth: number): Promise<void> {
  await talk(repo, remote, [...FETCH, `--deepen=${depth}`, '--', remote.location, ...commits])
}
