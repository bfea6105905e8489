import { tryGit } from './command.ts'
import type { Repository } from './repository.ts'

/** Git's output by line, or none if it fails, as it does before the first commit. */
async function lines(repo: Repository, args: string[]): Promise<string[]> {
  const { stdout } = await tryGit(repo.root, ['--no-optional-locks', '-c', 'core.quotePath=false', ...args])
  return stdout.toString().split('\n').filter(Boolean)
}

export const recentSubjects = (repo: Repository, most: number): Promise<string[]> =>
  lines(repo, ['log', '--no-show-signature', `-${most}`, '--format=%s', 'HEAD', '--'])

/** With untracked files that are not ignored. */
export const uncommittedPaths = async (repo: Repository): Promise<string[]> =>
  (await lines(repo, ['status', '--porcelain', '--no-renames', '--untracked-files=all'])).map((line) => line.slice(3))

interface Stamp {
  /** Null before the first commit. Absent where no one commit stands for it, and its time has to do. */
  head?: string | null
  writtenAt: number
}

/** Each stamp with the commits that HEAD has gained since, and the files that differ. */
export async function workSince<T extends Stamp>(
  repo: Repository,
  stamps: T[],
): Promise<(T & { since: { commits: number; files: number } })[]> {
  if (stamps.length === 0) return []
  const status = uncommittedPaths(repo)
  return Promise.all(
    stamps.map(async (stamp) => {
      const { head, writtenAt } = stamp
      const range = head ? `^${head}` : `--max-age=${Math.ceil(writtenAt / 1000)}`
      const [[commits], uncommitted, committed] = await Promise.all([
        lines(repo, ['rev-list', '--count', range, 'HEAD', '--']),
        status,
        head ? lines(repo, ['diff-tree', '-r', '--name-only', head, 'HEAD', '--']) : [],
      ])
      const files = new Set([...uncommitted, ...committed]).size
      return { ...stamp, since: { commits: Number(commits ?? 0), files } }
    }),
  )
}
