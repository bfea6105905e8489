import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { git, RepositoryError, tryGit } from './command.ts'
import { listCommits } from './history.ts'
import type { Repository } from './repository.ts'
import { inTurn } from './turns.ts'

const PATIENCE_MS = 30_000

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

/** Git cannot list worktrees while one is half made, so they are registered one by one, and filled afterwards. */
export async function addWorktree(repo: Repository, path: string, commit: string): Promise<void> {
  await inTurn(repo, 'worktrees', PATIENCE_MS, () =>
    git(repo.root, ['worktree', 'add', '--quiet', '--detach', '--no-checkout', path, commit]),
  )
  await git(path, ['read-tree', '-u', '--reset', '--no-recurse-submodules', 'HEAD'])
}

/** Clones the submodules that are checked out in `source` from there, which needs no network and no login. */
export async function cloneSubmodules(source: string, target: string): Promise<void> {
  if (!existsSync(join(target, '.gitmodules'))) return
  const entries = await git(target, ['ls-files', '--stage', '-z'])
  for (const [, commit = '', path = ''] of entries.matchAll(/(?:^|\0)160000 (\w+) 0\t([^\0]+)/g)) {
    const [from, to] = [join(source, path), join(target, path)]
    if (!existsSync(join(from, '.git'))) continue
    await git(target, ['clone', '--quiet', '--no-checkout', '--', from, to])
    const { code, stderr } = await tryGit(to, ['checkout', '--quiet', '--detach', commit])
    if (code !== 0)
      throw new RepositoryError(`Submodule ${path} is out of date: ${stderr}`, 'Run `git submodule update`.')
    await cloneSubmodules(from, to)
  }
}

/** Whether a checkout's HEAD has commits from this time on that no branch or tag has. */
export async function hasStrayCommits(repo: Repository, since: number): Promise<boolean> {
  const elsewhere = ['--not', '--branches', '--tags', '--remotes']
  return (await listCommits(repo, ['-1', `--max-age=${Math.ceil(since / 1000)}`, 'HEAD', ...elsewhere])).length > 0
}

export const isLocked = ({ gitDir }: Repository): boolean => existsSync(join(gitDir, 'locked'))

/** The folder goes at one stroke, so that a kill cannot leave what looks like a worktree with deleted files. */
export async function removeWorktree(repo: Repository, path: string): Promise<void> {
  const doomed = `${path}.removed`
  if (existsSync(path)) renameSync(path, doomed)
  await inTurn(repo, 'worktrees', PATIENCE_MS, () => tryGit(repo.root, ['worktree', 'remove', '--force', path]))
  rmSync(doomed, { recursive: true, force: true })
}
