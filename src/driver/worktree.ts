import { cpSync, existsSync, mkdirSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { Refusal } from '../engine/refusal.ts'
import type { Spec } from '../engine/run/run.ts'
import { git } from '../git/command.ts'
import type { Repository } from '../git/repository.ts'
import { userDirectory } from '../state/home.ts'
import { repositoryKey } from '../state/repositories.ts'

/** Checks HEAD out in the user's directory, where test runners and watchers of the main checkout do not look. */
export async function createWorktree(repo: Repository, id: string, { head, settings }: Spec): Promise<string> {
  if (!head)
    throw new Refusal('A worktree needs a commit to start from.', 'Make a first commit, or leave out --worktree.')
  const parent = join(userDirectory(), 'worktrees', repositoryKey(repo))
  mkdirSync(parent, { recursive: true })
  const path = join(realpathSync(parent), id)
  await git(repo.root, ['worktree', 'add', '--quiet', '--detach', path, head])
  for (const name of settings.worktree.copy.filter((name) => existsSync(join(repo.root, name)))) {
    cpSync(join(repo.root, name), join(path, name), { recursive: true })
  }
  return path
}
