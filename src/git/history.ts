import { git, tryGit } from './command.ts'
import type { Repository } from './repository.ts'

export interface Commit {
  oid: string
  tree: string
}

/** Commits as `git rev-list` selects them, newest first. */
export async function listCommits(repo: Repository, selection: string[]): Promise<Commit[]> {
  const output = await git(repo.root, ['--no-replace-objects', 'rev-list', '--format=%T', ...selection, '--'])
  return [...output.matchAll(/commit (\w+)\n(\w+)/g)].map(([, oid = '', tree = '']) => ({ oid, tree }))
}

export async function mergeBase(repo: Repository, one: string, other: string): Promise<string | undefined> {
  const { code, stdout } = await tryGit(repo.root, ['merge-base', one, other])
  return code === 0 ? stdout.toString().trim() : undefined
}

export const isShallow = async (repo: Repository): Promise<boolean> =>
  (await git(repo.root, ['rev-parse', '--is-shallow-repository'])) === 'true'

export const emptyTree = (repo: Repository): Promise<string> => git(repo.root, ['hash-object', '-t', 'tree', '--stdin'])

interface Stamp {
  head?: string | null
  writtenAt: number
}

/** For each stamp: the commits that HEAD has gained since its commit (or else its time), and the files changed. */
export async function workSince<T extends Stamp>(
  repo: Repository,
  stamps: T[],
): Promise<[T, { commits: number; files: number }][]> {
  if (stamps.length === 0) return []
  const lines = async (...args: string[]): Promise<string[]> =>
    (await tryGit(repo.root, ['--no-optional-locks', ...args])).stdout.toString().split('\n').filter(Boolean)
  const status = lines('status', '--porcelain', '--no-renames', '--untracked-files=all')
  return Promise.all(
    stamps.map(async (stamp) => {
      const range = stamp.head ? `^${stamp.head}` : `--max-age=${Math.ceil(stamp.writtenAt / 1000)}`
      const [[commits], uncommitted, committed] = await Promise.all([
        lines('rev-list', '--count', range, 'HEAD', '--'),
        status,
        stamp.head ? lines('diff-tree', '-r', '--name-only', stamp.head, 'HEAD', '--') : [],
      ])
      const files = new Set([...uncommitted.map((line) => line.slice(3)), ...committed]).size
      return [stamp, { commits: Number(commits ?? 0), files }]
    }),
  )
}
