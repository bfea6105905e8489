// The repositories that this user has run in: one small file each, so that no two processes write the same list.
import { createHash } from 'node:crypto'
import { existsSync, readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Repository } from '../git/repository.ts'
import { checkoutRoot } from '../git/worktrees.ts'
import { readIfPresent, replaceFile } from './files.ts'
import { userDirectory } from './home.ts'

const folder = (): string => join(userDirectory(), 'repositories')

const mainRoot = (repo: Repository): string => checkoutRoot(repo, null) ?? repo.root

/** A file name for a repository, the same from each of its checkouts. */
export const repositoryKey = (repo: Repository): string =>
  `${basename(mainRoot(repo))
    .replace(/[^\w-]/g, '_')
    .slice(0, 40)}-${createHash('sha256').update(repo.commonDir).digest('hex').slice(0, 8)}`

export function rememberRepository(repo: Repository): void {
  const path = join(folder(), repositoryKey(repo))
  try {
    if (readIfPresent(path) !== mainRoot(repo)) replaceFile(path, mainRoot(repo))
  } catch {
    // A read-only home, as in some CI jobs, only keeps this repository off `list --all`.
  }
}

export const knownRoots = (): string[] =>
  (existsSync(folder()) ? readdirSync(folder()) : [])
    .flatMap((name) => readIfPresent(join(folder(), name)) ?? [])
    .filter((root) => existsSync(join(root, '.git')))
