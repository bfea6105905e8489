// A run's record: a ref to a tag object, whose message is the summary, on a tree with everything else.
import { Refusal } from '../engine/refusal.ts'
import { createRun } from '../engine/run/create.ts'
import type { Entry } from '../engine/run/journal.ts'
import type { Run, Spec } from '../engine/run/run.ts'
import { summarize } from '../engine/run/summarize.ts'
import type { Summary } from '../engine/run/summary.ts'
import { areTexts, FORMAT, isFields, isListOf, isObjectId, isTime, parseJson } from '../engine/stored-json.ts'
import type { Attachment } from '../engine/turn.ts'
import { RepositoryError } from '../git/command.ts'
import { type GitObject, parseTree, readObjects, type TreeEntry } from '../git/read-objects.ts'
import type { Repository } from '../git/repository.ts'
import { RUN_REFS } from './run-list.ts'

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

/** The journal is only shown, so a damaged line costs that line and not the run. */
function parseEntry(line: string): Entry {
  const entry = parseJson<Entry>(line)
  if (entry && areTexts(entry.type) && isTime(entry.at)) return entry
  return { type: 'notice', text: 'An entry of the journal is damaged.', at: 0 }
}

export const parseEntries = (lines: string): Entry[] => lines.split('\n').slice(0, -1).map(parseEntry)

/** Fields that the record lacks are as in a new run, and those that this version does not know are kept. */
function parseRun(id: string, state: Run, spec: Spec): Run {
  const { base, tree, stages, steps, questions, createdAt } = state
  const fits =
    [base, tree].every(isObjectId) && isFields(stages) && [steps, questions].every((list) => isListOf(list, isFields))
  if (!fits) throw new SyntaxError()
  const run = { ...createRun({ id, spec, base, tree, fixes: true, at: createdAt }), ...state, id, spec, news: [] }
  // Throws if the state does not fit its workflow.
  summarize(run)
  return run
}

function refuseRun(id: string, cause: string, remedy = 'Bring it back from a copy of the repository'): never {
  throw new Refusal(`Run ${id} cannot be read: ${cause}.`, `${remedy}, or drop it: git update-ref -d ${RUN_REFS}${id}`)
}

// The ref is read first and last, to tell whether it moved in between.
const PARTS = ['', '^{tree}', ':state.json', ':spec.json', ':journal.jsonl', ':snapshots', '']

const partsOf = (id: string): string[] => PARTS.map((part) => RUN_REFS + id + part)

export async function loadRun(repo: Repository, id: string): Promise<StoredRun> {
  const objects = await readObjects(repo, partsOf(id)).catch((error) =>
    error instanceof RepositoryError ? Promise.reject(error) : refuseRun(id, `it is damaged (${error.message})`),
  )
  return assemble(id, objects) ?? loadRun(repo, id)
}

/** Reads these runs with one process, and gives a `loadRun` that needs none for them. */
export async function preloadRuns(repo: Repository, ids: string[]): Promise<(id: string) => Promise<StoredRun>> {
  const objects = await readObjects(repo, ids.flatMap(partsOf)).catch(() => undefined)
  return async (id) => {
    const start = ids.indexOf(id) * PARTS.length
    return (objects && assemble(id, objects.slice(start, start + PARTS.length))) ?? loadRun(repo, id)
  }
}

/** Gives nothing if the run was saved while its parts were read. */
function assemble(id: string, objects: (GitObject | undefined)[]): StoredRun | undefined {
  const [tag, root, state, spec, page, snapshots, tagAfter] = objects
  if (tag?.oid !== tagAfter?.oid) return undefined
  if (!tag) return refuseRun(id, 'it is damaged, or was removed')
  const stored = parseJson<Run>(`${state?.content}`)
  // The summary says so too, as a later format may have other files.
  const summary = parseJson<Summary>(`${tag.content}`.split('\n\n')[1])
  const newer = [stored?.format, summary?.format].find((format) => Number(format) > FORMAT)
  if (newer) refuseRun(id, `it has format ${newer}, of a newer Warpforge`, 'Upgrade Warpforge')
  try {
    if (stored?.format !== FORMAT || !root || !spec || !page || !snapshots) throw new SyntaxError()
    const run = parseRun(id, stored, JSON.parse(`${spec.content}`))
    return { run, oid: tag.oid, files: parseTree(root), snapshots: parseTree(snapshots), page: `${page.content}` }
  } catch {
    return refuseRun(id, 'it is damaged')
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
