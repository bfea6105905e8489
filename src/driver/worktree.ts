// A run's own worktree. It is in the user's directory, where test runners and watchers of the checkout do not look.
import { cpSync, existsSync, lstatSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Refusal } from '../engine/refusal.ts'
import { originOf } from '../engine/run/change.ts'
import type { Run, Spec } from '../engine/run/run.ts'
import type { Settings } from '../engine/settings.ts'
import { nameSome } from '../engine/text.ts'
import { changedEntries, changedSubmodules } from '../git/changes.ts'
import { git } from '../git/command.ts'
import { changedPaths } from '../git/diff.ts'
import { openRepository, type Repository, resolveRevision } from '../git/repository.ts'
import { rewriteFiles, snapshot } from '../git/snapshot.ts'
import { addWorktree, cloneSubmodules, removeWorktree } from '../git/worktrees.ts'
import { userDirectory } from '../state/home.ts'
import { repositoryKey } from '../state/repositories.ts'
import { Workdir } from './workdir.ts'

const OUTSIDE = /^[/~]|(^|\/)\.\.(\/|$)/

/** Where this repository's runs have their worktrees, each under its id. */
export function worktreesFolder(repo: Repository): string {
  const all = join(userDirectory(), 'worktrees')
  mkdirSync(all, { recursive: true })
  // The user's directory may itself be in a repository.
  if (!existsSync(join(all, '.gitignore'))) writeFileSync(join(all, '.gitignore'), '*\n')
  return join(realpathSync(all), repositoryKey(repo))
}

async function copyFiles(repo: Repository, target: string, globs: string[]): Promise<void> {
  const { matcherOf } = await import('../engine/globs.ts')
  const notInHead = await Promise.all([
    git(repo.root, ['ls-files', '-z', '--others', '--exclude=/.warpforge/runs/', '--exclude=/.warpforge/groups/']),
    git(repo.root, ['diff-index', '-z', '--name-only', '--diff-filter=d', '--ignore-submodules', 'HEAD', '--']),
  ])
  const paths = notInHead.join('').split('\0').slice(0, -1)
  for (const path of paths.map((name) => name.replace(/\/$/, '')).filter(matcherOf(globs))) {
    const to = join(target, path)
    makeFolder(target, dirname(to))
    rmSync(to, { recursive: true, force: true })
    cpSync(join(repo.root, path), to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true })
  }
}

/** A link or a file that has the folder's name in HEAD gives way, so that nothing is written through it. */
function makeFolder(root: string, folder: string): void {
  if (folder === root) return
  makeFolder(root, dirname(folder))
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return
  rmSync(folder, { force: true })
  mkdirSync(folder)
}

/** Checks HEAD out, or for a review the files as they are. */
async function fillWorktree(repo: Repository, path: string, spec: Spec): Promise<void> {
  const { head, reviewOnly, settings } = spec
  const { copy } = settings.worktree
  if (!head)
    throw new Refusal('A worktree needs a commit to start from.', 'Make a first commit, or leave out --worktree.')
  const outside = copy.find((glob) => OUTSIDE.test(glob))
  if (outside) {
    throw new Refusal(
      `worktree.copy takes only paths inside the repository, not ${outside}.`,
      "Write it from the repository's root, or fetch the file in worktree.setup.",
    )
  }
  await addWorktree(repo, path, head)
  if (reviewOnly) await rewriteFiles(await openRepository(path), head, await snapshot(repo))
  await cloneSubmodules(repo.root, path)
  if (copy.length > 0) await copyFiles(repo, path, copy)
}

/** Makes a worktree for a run to start in. If the start fails, nothing of it is left. */
export async function inNewWorktree<T>(
  repo: Repository,
  id: string,
  spec: Spec,
  start: (path: string) => Promise<T>,
): Promise<T> {
  const path = join(worktreesFolder(repo), id)
  if (existsSync(path)) throw new Refusal(`${path} exists already.`, 'Try again.')
  try {
    await fillWorktree(repo, path, spec)
    return await start(path)
  } catch (error) {
    await removeWorktree(repo, path)
    throw error
  }
}

/** Uncommitted edits are not taken along, as they may be the half-done work of another run. */
export async function warnOfEditsLeftBehind(repo: Repository, { copy }: Settings['worktree']): Promise<string[]> {
  const head = await resolveRevision(repo, 'HEAD')
  const isCopied = copy.length > 0 ? (await import('../engine/globs.ts')).matcherOf(copy) : () => false
  const behind = (head ? await changedPaths(repo, head, await snapshot(repo)) : []).filter((path) => !isCopied(path))
  return behind.length > 0
    ? [`The worktree starts from HEAD, without your uncommitted edits to ${nameSome(behind)}.`]
    : []
}

/** The edits in a run's worktree that `apply` does not bring: those since the run, and any inside a submodule. */
export async function strandedEdits(repo: Repository, run: Run): Promise<string[]> {
  if (!run.spec.worktree || !existsSync(run.spec.worktree)) return []
  const tree = await snapshot((await Workdir.of(repo, run)).repo)
  const left = [originOf(run), run.marks.undone?.to].includes(tree) ? tree : run.tree
  const [later, laterInside, inside] = await Promise.all([
    changedEntries(repo, left, tree),
    changedSubmodules(repo, left, tree),
    changedSubmodules(repo, originOf(run), tree),
  ])
  return [...later.map(({ path }) => path).filter((path) => !laterInside.includes(path)), ...inside]
}
