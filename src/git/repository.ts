import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { RepositoryError, tryGit } from './command.ts'

/** One checkout of a repository: the main one or a linked worktree. All paths are absolute. */
export interface Repository {
  root: string
  /** This checkout's own git directory, which has its HEAD and index. */
  gitDir: string
  /** The git directory that all checkouts share, which has the objects and refs. */
  commonDir: string
  objectFormat: 'sha1' | 'sha256'
}

export async function openRepository(cwd: string): Promise<Repository> {
  const facts = ['--show-toplevel', '--git-dir', '--git-common-dir', '--show-object-format']
  const { code, stdout, stderr } = await tryGit(cwd, ['rev-parse', '--path-format=absolute', ...facts])
  const [root, gitDir, commonDir, format, ...rest] = stdout.toString().split('\n')
  if (code !== 0 || !root || !gitDir || !commonDir) {
    throw new RepositoryError(
      `${cwd} is not inside a git checkout: ${stderr.replace(/^fatal: /, '')}`,
      'Change to your project, or make this folder one with `git init`.',
    )
  }
  if (rest.length > 1) throw new RepositoryError(`The path of ${cwd} has a line break in it.`, 'Rename the folder.')
  return { root, gitDir, commonDir, objectFormat: format === 'sha256' ? 'sha256' : 'sha1' }
}

/** Stops a write that would make the folder anew, where the repository no longer is. */
export function checkInPlace({ root, commonDir }: Repository): void {
  if (existsSync(join(commonDir, 'HEAD'))) return
  throw new RepositoryError(`${root} was moved or removed.`, 'If it moved, run `warpforge resume` in its new place.')
}

/** For locks and scratch files, inside the git directory. */
export function ownFolder(repo: Repository, name: string): string {
  checkInPlace(repo)
  return join(repo.commonDir, 'warpforge', name)
}

/** The object that a revision names, if there is one. */
export async function resolveRevision(repo: Repository, revision: string): Promise<string | undefined> {
  const { code, stdout } = await tryGit(repo.root, ['rev-parse', '-q', '--verify', '--end-of-options', revision])
  return code === 0 ? stdout.toString().trim() : undefined
}

/** The checked-out branch, or null when HEAD is detached. */
export async function currentBranch(repo: Repository): Promise<string | null> {
  const { stdout } = await tryGit(repo.root, ['symbolic-ref', '-q', 'HEAD'])
  return (
    stdout
      .toString()
      .trim()
      .replace(/^refs\/heads\//, '') || null
  )
}
