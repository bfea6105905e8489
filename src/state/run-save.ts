// Apart from run-store.ts, so that commands that only read do not load the object writer.
import type { Entry } from '../engine/run/journal.ts'
import type { Run } from '../engine/run/run.ts'
import { summarize } from '../engine/run/summarize.ts'
import type { Attachment } from '../engine/turn.ts'
import type { TreeEntry } from '../git/read-objects.ts'
import { swapRef } from '../git/refs.ts'
import type { Repository } from '../git/repository.ts'
import { writeBlob, writeTree, writeTreeTag } from '../git/write-objects.ts'
import { RUN_REFS } from './run-list.ts'
import { isFullPage, type StoredRun } from './run-store.ts'

const PAGE_LENGTH = 16 * 1024

const blob = async (repo: Repository, name: string, text: string): Promise<TreeEntry> => ({
  name,
  type: 'blob',
  oid: await writeBlob(repo, text),
})

/** A new run with the parts that never change, ready for its first save. */
export async function draftRun(repo: Repository, run: Run, attachments: Attachment[]): Promise<StoredRun> {
  const files = [blob(repo, 'spec.json', JSON.stringify(run.spec))]
  if (attachments.length > 0) files.push(blob(repo, 'attachments.json', JSON.stringify(attachments)))
  return { run, files: await Promise.all(files), snapshots: [], page: '' }
}

/** Gives undefined, and changes nothing, if someone else has saved the run since `before` was read. */
export async function saveRun(
  repo: Repository,
  before: StoredRun,
  run: Run,
  entries: Entry[],
): Promise<StoredRun | undefined> {
  const { spec: _spec, news: _news, ...state } = run
  const written = [blob(repo, 'state.json', JSON.stringify(state))]

  const turnsPage = before.page.length > PAGE_LENGTH
  const page = (turnsPage ? '' : before.page) + entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')
  const pageNumber = String(before.files.filter(isFullPage).length + 1).padStart(6, '0')
  if (turnsPage) written.push(blob(repo, `journal-${pageNumber}.jsonl`, before.page))
  if (page !== before.page || !before.oid) written.push(blob(repo, 'journal.jsonl', page))

  const trees = new Set([run.base, run.tree, ...entries.flatMap(({ tree }) => tree ?? [])])
  for (const { oid } of before.snapshots) trees.delete(oid)
  const snapshots = [...before.snapshots, ...[...trees].map((oid): TreeEntry => ({ name: oid, type: 'tree', oid }))]
  if (trees.size > 0) written.push(writeTree(repo, snapshots).then((oid) => ({ name: 'snapshots', type: 'tree', oid })))

  const files = [
    ...new Map([...before.files, ...(await Promise.all(written))].map((file) => [file.name, file])).values(),
  ]
  const oid = await writeTreeTag(repo, await writeTree(repo, files), run.id, JSON.stringify(summarize(run)))
  return (await swapRef(repo, RUN_REFS + run.id, before.oid, oid)) ? { run, oid, files, snapshots, page } : undefined
}
