// The repositories that this user has run in: one small file each, so that no two processes write the same list.
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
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
  const root = mainRoot(repo)
  // All of it, so that listing fifty repositories need not ask git about each.
  const text = JSON.stringify(root === repo.root ? repo : { ...repo, root, gitDir: repo.commonDir })
  try {
    if (readIfPresent(path) !== text) replaceFile(path, text)
  } catch {
    // A read-only home, as in some CI jobs, only keeps this repository off `list --all`.
  }
}

function readRepository(name: string): Repository | [] {
  try {
    const repo: Repository = JSON.parse(readFileSync(join(folder(), name), 'utf8'))
    return existsSync(join(repo.root, '.git')) && existsSync(repo.commonDir) ? repo : []
  } catch {
    return []
  }
}

/** The repository that the user is in, if any, then every other that they have run in and that is still there. */
export function allRepositories(here?: Repository): Repository[] {
  const known = (existsSync(folder()) ? readdirSync(folder()) : []).filter((name) => !name.endsWith('.tmp'))
  const others = known.flatMap(readRepository).filter(({ commonDir }) => commonDir !== here?.commonDir)
  return here ? [here, ...others] : others
}
