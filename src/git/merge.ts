import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { git, tryGit } from './command.ts'
import type { Repository } from './repository.ts'

export interface Merged {
  /** With conflict markers, if there are conflicts. */
  tree: string
  conflicts: string[]
}

// A folder that one side renamed must not carry off the files that the other side added to it.
const MERGE = ['-c', 'merge.directoryRenames=false', 'merge-tree', '--write-tree', '-z', '--name-only', '--no-messages']
const NOBODY = 'Warpforge <warpforge@localhost> 0 +0000'

/** `onto`, with the change between two other trees merged in. No file is touched. */
export async function mergeChange(repo: Repository, onto: string, from: string, to: string): Promise<Merged> {
  if (onto === from) return { tree: to, conflicts: [] }
  if (onto === to || from === to) return { tree: onto, conflicts: [] }
  // Git 2.39 merges only commits. They go to a scratch store, so that the repository never holds one.
  const scratch = mkdtempSync(join(tmpdir(), 'warpforge-merge-'))
  const commit = (tree: string, parent?: string): Promise<string> =>
    git(repo.root, ['hash-object', '-w', '-t', 'commit', '--stdin'], {
      input: `tree ${tree}\n${parent ? `parent ${parent}\n` : ''}author ${NOBODY}\ncommitter ${NOBODY}\n\n`,
      env: { GIT_OBJECT_DIRECTORY: scratch },
    })
  try {
    const base = await commit(from)
    const sides = await Promise.all([commit(onto, base), commit(to, base)])
    const env = { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(scratch) }
    const { code, stdout, stderr } = await tryGit(repo.root, [...MERGE, ...sides], { env })
    const [tree, ...names] = stdout.toString().split('\0').filter(Boolean)
    if (!tree || (code !== 0 && names.length === 0)) throw new Error(`git could not merge: ${stderr}`)
    // Where a file and a folder want one name, git sets the file aside under its side's id.
    const conflicts = names.map((name) => name.replace(new RegExp(`~(${sides.join('|')})$`), ''))
    return { tree, conflicts: [...new Set(conflicts)] }
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

/** Whether a tree already has all of the change between two others. */
export async function holdsChange(repo: Repository, tree: string, from: string, to: string): Promise<boolean> {
  const merged = await mergeChange(repo, tree, from, to)
  return merged.tree === tree && merged.conflicts.length === 0
}
