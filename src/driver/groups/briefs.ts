import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { GroupBrief } from '../../engine/groups/model.ts'
import { briefsIn } from '../../engine/groups/revisions.ts'
import { Refusal } from '../../engine/refusal.ts'
import type { Repository } from '../../git/repository.ts'
import { replaceFile } from '../../state/files.ts'
import { readEditedPage, stampedPage, writeFolder } from '../../state/groups/folder.ts'
import { readAllRevisions } from '../../state/groups/read.ts'
import { openGroup, publish, takeUpPage } from './visit.ts'

/** Every revision of a group's brief, newest first. */
export async function briefLog(
  repo: Repository,
  idOrName: string,
): Promise<{ revisions: GroupBrief[]; heads: string[]; warnings: string[] }> {
  const { group, warnings } = await openGroup(repo, idOrName)
  const revisions = briefsIn(await readAllRevisions(repo, group.tip))
  return { revisions, heads: group.heads, warnings }
}

/** Lets a person edit a draft of the brief. A draft that is refused is kept, and opened again the next time. */
export async function editBrief(
  repo: Repository,
  idOrName: string,
  edit: (path: string) => void,
): Promise<{ changed: boolean; warnings: string[] }> {
  const visit = await openGroup(repo, idOrName)
  const { group, briefs } = visit
  const draft = join(writeFolder(repo, group, briefs), 'draft.md')
  if (!existsSync(draft) || !readEditedPage(draft)) replaceFile(draft, stampedPage(group.id, briefs))
  edit(draft)
  const page = readEditedPage(draft)
  try {
    const changed = page !== undefined && (await takeUpPage(repo, group, page))
    rmSync(draft, { force: true })
    return { changed, warnings: (changed ? await publish(repo, visit) : visit).warnings }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    throw new Refusal(error.message, `${error.hint} Your text is kept in ${draft}, which the next edit opens.`)
  }
}
