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
  const [root, gitDir, commonDir, format] = stdout.toString().split('\n')
  if (code !== 0 || !root || !gitDir || !commonDir) {
    throw new RepositoryError(
      `${cwd} is not inside a git checkout: ${stderr.replace(/^fatal: /, '')}`,
      'Change to your project, or make this folder one with `git init`.',
    )
  }
  return { root, gitDir, commonDir, objectFormat: format === 'sha256' ? 'sha256' : 'sha1' }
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
