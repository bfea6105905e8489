import { dirname } from 'node:path'
import { findBlindSpots, isCheckout, uncover } from './blind-spots.ts'
import { fileChanges, readable, SUBMODULE } from './changes.ts'
import { git } from './command.ts'
import { ignoredOn } from './ignored.ts'
import { PrivateIndex } from './private-index.ts'
import type { Repository } from './repository.ts'
import { checkUntrackedSizes, readStatus, type Status } from './status.ts'
import { innerChangesAmong, innerRepository } from './submodules.ts'

/** A file that is removed or cut while git reads it, such as an editor's or a build's. */
const MOVING_FILE = /No such file or directory|short read|file changed as we read it/
const MOST_TRIES = 3

const kept = new Set<string>()

/** What stands for a submodule: its commit or, if it has uncommitted work, its own snapshot. */
const identifyInner = (repo: Repository, host: Repository): Promise<{ id?: string; clean: boolean }> =>
  PrivateIndex.use(repo, host, async (index) => {
    const { head, clean } = await stageAll(index, host)
    if (clean) return { id: head, clean }
    const id = await writeTree(index)
    // No ref of the outer repository can keep these objects from `git gc`.
    if (!kept.has(repo.root + id)) await git(repo.root, ['update-ref', `refs/warpforge/snapshots/${id}`, id])
    kept.add(repo.root + id)
    return { id, clean }
  })

function isBeyondLink(index: PrivateIndex, path: string): boolean {
  const folder = dirname(path)
  return folder !== '.' && (isBeyondLink(index, folder) || index.lstat(folder)?.isSymbolicLink() === true)
}

/** Brings the index in line with every file that git does not ignore. */
async function stageAll(index: PrivateIndex, host = index.repo, signal?: AbortSignal): Promise<Status> {
  const finding = findBlindSpots(index)
  // Even after an abort the index has to outlast the listing, which is remembered.
  const [spots, first] = await Promise.all([finding, readStatus(index, signal).finally(() => finding)])
  const status = (await uncover(index, spots)) ? await readStatus(index) : first
  checkUntrackedSizes(index, status.untracked)

  const files = new Set([...status.edited, ...status.untracked])
  const links: string[] = []
  for (const path of new Set([...spots.submodules, ...files].filter((path) => isCheckout(index, path)))) {
    const inner = await innerRepository(index.repo, readable(path))
    if (!inner) continue
    const { id, clean } = await identifyInner(inner, host)
    const moved = files.delete(path)
    if (id && (moved || !clean)) links.push(`${SUBMODULE} ${id}\t${path}`)
  }
  // Git will not look for a file whose folder has become a link.
  const unreachable = status.edited.filter((path) => isBeyondLink(index, path) && files.delete(path))
  await index.update(['--force-remove'], unreachable)
  await index.update(['--add', '--remove', '--replace'], [...files])
  if (links.length > 0) await index.git(['update-index', '-z', '--index-info'], links)
  return { ...status, clean: status.clean && links.length === 0 }
}

// A partial clone lacks the files outside its sparse checkout, and must not fetch them for this.
const writeTree = async (index: PrivateIndex): Promise<string> =>
  (await index.git(['write-tree', '--missing-ok'])).trim()

/** Writes the working tree, without ignored files, as a tree object, and says which branch is checked out. */
export async function glanceAt(
  repo: Repository,
  signal?: AbortSignal,
  tries = 1,
): Promise<{ tree: string; branch: string | null }> {
  try {
    return await PrivateIndex.use(repo, repo, async (index) => {
      const { branch } = await stageAll(index, repo, signal)
      return { tree: await writeTree(index), branch }
    })
  } catch (error) {
    if (tries < MOST_TRIES && MOVING_FILE.test((error as Error).message)) return glanceAt(repo, signal, tries + 1)
    throw error
  }
}

export const snapshot = async (repo: Repository): Promise<string> => (await glanceAt(repo)).tree

const without = (repo: Repository, tree: string, paths: string[]): Promise<string> =>
  PrivateIndex.use(repo, repo, async (index) => {
    await index.git(['read-tree', tree])
    await index.update(['--force-remove'], paths)
    return writeTree(index)
  })

/** Makes the working tree `to`. Git refuses, and changes nothing, if that would overwrite an edit made since `from`. */
export async function rewriteFiles(repo: Repository, from: string, to: string): Promise<void> {
  const changes = await fileChanges(repo, from, to)
  const spared = await ignoredOn(repo, 'after', to, changes)
  const start = spared.length > 0 ? await without(repo, from, spared) : from
  await PrivateIndex.use(repo, repo, async (index) => {
    await stageAll(index)
    await index.update(['--force-remove'], spared)
    // Git would overwrite an ignored file, which is in no snapshot.
    const added = changes.filter(({ before, after }) => !before && after?.mode !== SUBMODULE).map(({ path }) => path)
    await index.update(
      ['--add', '--replace'],
      added.filter((path) => index.lstat(path)?.isFile() && !isBeyondLink(index, path)),
    )
    await index.git(['update-index', '-q', '--refresh'])
    await index.git(['read-tree', '-m', '-u', '--no-recurse-submodules', '--no-sparse-checkout', start, to])
  })
  for (const inner of await innerChangesAmong(repo, changes)) await rewriteFiles(inner.repo, inner.from, inner.to)
}
