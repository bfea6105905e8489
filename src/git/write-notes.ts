import { type ChangedEntry, changedEntries } from './changes.ts'
import { git } from './command.ts'
import { parseTree, readObjects, type TreeEntry } from './read-objects.ts'
import { swapRef, untilSwapped } from './refs.ts'
import { type Repository, resolveRevision } from './repository.ts'
import { inTurn } from './turns.ts'
import { writeCommit, writeTree } from './write-objects.ts'

/** The blob that each path gets. One without a blob is removed. */
export type Edits = Map<string, string | undefined>

export interface NotesChange {
  edits: Edits
  message: string
}

const split = (path: string): [folder: string, name: string] => {
  const slash = path.lastIndexOf('/')
  return [path.slice(0, Math.max(0, slash)), path.slice(slash + 1)]
}

/** Reads and writes only the folders on the way to an edited path. */
async function editTree(repo: Repository, commit: string | undefined, edits: Edits): Promise<string> {
  const touched = new Set([''])
  for (const path of edits.keys()) for (let [at] = split(path); at; [at] = split(at)) touched.add(at)
  const deepestFirst = [...touched].sort((a, b) => b.length - a.length)
  const stored = await readObjects(repo, commit ? deepestFirst.map((folder) => `${commit}:${folder}`) : [])
  const folders = new Map(
    deepestFirst.map((folder, index) => {
      const entries = stored[index]?.type === 'tree' ? parseTree(stored[index]) : []
      return [folder, new Map(entries.map((entry) => [entry.name, entry]))]
    }),
  )
  const place = (path: string, type: TreeEntry['type'], oid: string | undefined): void => {
    const [folder, name] = split(path)
    if (oid) folders.get(folder)?.set(name, { name, type, oid })
    else folders.get(folder)?.delete(name)
  }
  for (const [path, oid] of edits) place(path, 'blob', oid)
  for (const [folder, entries] of folders) {
    if (folder) place(folder, 'tree', entries.size > 0 ? await writeTree(repo, entries.values()) : undefined)
  }
  return writeTree(repo, folders.get('')?.values() ?? [])
}

/** Commits a change to a notes ref, if the ref is still at `from`. */
export async function commitNotes(
  repo: Repository,
  ref: string,
  from: string | undefined,
  { edits, message }: NotesChange,
  merged?: string,
): Promise<boolean> {
  const parents = [from, merged].filter((oid) => oid !== undefined)
  return swapRef(repo, ref, from, await writeCommit(repo, await editTree(repo, from, edits), parents, message))
}

/** Long, as those who give up on a queue that still moves all race, and none gets through. */
const PATIENCE_MS = 120_000

/** Repeats a read and a `commitNotes` until the commit lands. */
export const updateNotes = (repo: Repository, ref: string, attempt: () => Promise<boolean>): Promise<void> =>
  inTurn(repo, ref, PATIENCE_MS, () => untilSwapped(ref, attempt))

/** Says what our notes take from theirs, given the files that differ (`before` is ours). */
export type Combine = (ours: string, differences: ChangedEntry[]) => Promise<NotesChange>

/** Makes a notes ref hold all of another commit's notes too. The two need no common history. */
export function mergeNotes(repo: Repository, ref: string, theirs: string, combine: Combine): Promise<void> {
  return updateNotes(repo, ref, async () => {
    const ours = await resolveRevision(repo, ref)
    if (!ours) return swapRef(repo, ref, ours, theirs)
    if (ours === theirs) return true
    const counts = await git(repo.root, ['rev-list', '--left-right', '--count', `${ours}...${theirs}`])
    const [ahead, behind] = counts.split('\t').map(Number)
    if (behind === 0) return true
    if (ahead === 0) return swapRef(repo, ref, ours, theirs)
    return commitNotes(repo, ref, ours, await combine(ours, await changedEntries(repo, ours, theirs)), theirs)
  })
}
