import { randomUUID } from 'node:crypto'
import { copyFileSync, rmSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { git } from './command.ts'
import type { Repository } from './repository.ts'

type GitOnIndex = (...args: string[]) => Promise<string>

const PRIVATE_INDEX = ['-c', 'core.splitIndex=false', '-c', 'core.safecrlf=false']

/** Stages the whole working tree in a copy of the index, so that the person's own is never written. */
async function withStagedCopy<T>(repo: Repository, use: (git: GitOnIndex) => Promise<T>): Promise<T> {
  const index = join(repo.gitDir, 'index')
  const copy = join(repo.gitDir, `warpforge-index-${randomUUID()}`)
  const onCopy: GitOnIndex = (...args) => git(repo.root, [...PRIVATE_INDEX, ...args], { env: { GIT_INDEX_FILE: copy } })
  try {
    const stats = statSync(index, { throwIfNoEntry: false })
    if (stats) {
      copyFileSync(index, copy)
      // Git rereads files as new as the index itself; a later time would hide such an edit.
      utimesSync(copy, stats.atime, Math.floor(stats.mtimeMs / 1000))
    }
    await onCopy('add', '--all', '--sparse')
    return await use(onCopy)
  } finally {
    rmSync(copy, { force: true })
  }
}

/** Writes the working tree, without ignored files, as a tree object. */
export const snapshot = (repo: Repository): Promise<string> => withStagedCopy(repo, (git) => git('write-tree'))

/** Makes the working tree `to`. Git refuses, and changes nothing, if that would overwrite an edit made since `from`. */
export async function rewriteFiles(repo: Repository, from: string, to: string): Promise<void> {
  await withStagedCopy(repo, (git) => git('read-tree', '-m', '-u', '--no-recurse-submodules', from, to))
}
