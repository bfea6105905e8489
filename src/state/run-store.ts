// A run's record: a ref to a tag object, whose message is the summary, on a tree with everything else.
import { Refusal } from '../engine/refusal.ts'
import type { Entry } from '../engine/run/journal.ts'
import type { Run } from '../engine/run/run.ts'
import type { Attachment } from '../engine/turn.ts'
import { parseTree, readObjects, type TreeEntry } from '../git/read-objects.ts'
import type { Repository } from '../git/repository.ts'
import { checkFormat, RUN_REFS } from './run-list.ts'

export interface StoredRun {
  run: Run
  /** The tag object, or none before the first save. */
  oid?: string
  files: TreeEntry[]
  snapshots: TreeEntry[]
  /** The journal's open page. Full pages are set aside, so that a save costs the same in any round. */
  page: string
}

export const isFullPage = ({ name }: TreeEntry): boolean => name.startsWith('journal-')

export const parseEntries = (lines: string): Entry[] =>
  lines
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line))

export async function loadRun(repo: Repository, id: string): Promise<StoredRun> {
  const ref = RUN_REFS + id
  const parts = ['', '^{tree}', ':state.json', ':spec.json', ':journal.jsonl', ':snapshots', '']
  const [tag, root, state, spec, page, snapshots, tagAfter] = await readObjects(
    repo,
    parts.map((part) => ref + part),
  )
  if (tag?.oid !== tagAfter?.oid) return loadRun(repo, id)
  try {
    const stored = JSON.parse(`${state?.content ?? '{}'}`)
    checkFormat(stored.format)
    if (!tag || !root || !spec || !page || !snapshots) throw new SyntaxError()
    const run: Run = { ...stored, id, spec: JSON.parse(`${spec.content}`), news: [] }
    return { run, oid: tag.oid, files: parseTree(root), snapshots: parseTree(snapshots), page: `${page.content}` }
  } catch (error) {
    const cause = !tag ? 'it was removed' : error instanceof SyntaxError ? 'it is damaged' : (error as Error).message
    throw new Refusal(
      `Run ${id} cannot be read: ${cause}.`,
      `Upgrade Warpforge, or drop the run: git update-ref -d ${ref}`,
    )
  }
}

export async function readJournal(repo: Repository, { files, page }: StoredRun): Promise<Entry[]> {
  const full = await readObjects(
    repo,
    files.filter(isFullPage).map(({ oid }) => oid),
  )
  return [...full.map((blob) => `${blob?.content ?? ''}`), page].flatMap(parseEntries)
}

export async function readStoredAttachments(repo: Repository, { files }: StoredRun): Promise<Attachment[]> {
  const [blob] = await readObjects(
    repo,
    files.filter(({ name }) => name === 'attachments.json').map(({ oid }) => oid),
  )
  return JSON.parse(`${blob?.content ?? '[]'}`)
}
