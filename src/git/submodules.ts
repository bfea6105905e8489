// A submodule, or any other repository inside a checkout, is one entry of a snapshot. These functions look into it.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type FileChange, fileChanges, readable, SUBMODULE } from './changes.ts'
import { tryGit } from './command.ts'
import { emptyTree } from './history.ts'
import { openRepository, type Repository } from './repository.ts'

export interface InnerChange {
  path: string
  repo: Repository
  from: string
  to: string
}

const opened = new Map<string, Repository>()

export async function innerRepository(outer: Repository, path: string): Promise<Repository | undefined> {
  const root = join(outer.root, path)
  if (!existsSync(join(root, '.git'))) return undefined
  const known = opened.get(root)
  const repo = known && existsSync(known.gitDir) ? known : await openRepository(root)
  if (repo.root !== root) return undefined
  opened.set(root, repo)
  return repo
}

/** Those of these changes that are to a repository inside this one, which is here and has both versions. */
export async function innerChangesAmong(outer: Repository, changes: FileChange[]): Promise<InnerChange[]> {
  const found: InnerChange[] = []
  for (const { path, before, after } of changes) {
    const ids = [before, after].map((version) => (version?.mode === SUBMODULE ? version.oid : undefined))
    const repo = ids.some(Boolean) && (await innerRepository(outer, readable(path)))
    if (!repo) continue
    const trees = await tryGit(repo.root, ['rev-parse', ...ids.flatMap((id) => (id ? `${id}^{tree}` : []))])
    const [from = '', to = ''] = await Promise.all(ids.map((id) => id ?? emptyTree(repo)))
    if (trees.code === 0) found.push({ path: readable(path), repo, from, to })
  }
  return found
}

export const innerChanges = async (outer: Repository, from: string, to: string): Promise<InnerChange[]> =>
  innerChangesAmong(outer, await fileChanges(outer, from, to))
