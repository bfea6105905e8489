import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import type { Repository } from './repository.ts'

/** Git's name for a linked worktree, or null for the main checkout. Unlike a path, it survives a move. */
export const checkoutName = ({ gitDir, commonDir }: Repository): string | null =>
  gitDir === commonDir ? null : basename(gitDir)

/** Where a checkout of this repository is now, if it still exists. */
export function checkoutRoot(repo: Repository, name: string | null): string | undefined {
  if (name === checkoutName(repo)) return repo.root
  if (name === null) return basename(repo.commonDir) === '.git' ? dirname(repo.commonDir) : undefined
  const pointer = join(repo.commonDir, 'worktrees', name, 'gitdir')
  if (!existsSync(pointer)) return undefined
  const root = dirname(resolve(dirname(pointer), readFileSync(pointer, 'utf8').trimEnd()))
  return existsSync(root) ? root : undefined
}
