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
