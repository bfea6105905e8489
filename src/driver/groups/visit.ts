// Every use of a group: take up a hand edit, sync, change it if asked, and bring the readable folder up to date.
import { type Brief, type BriefSlots, SLOTS } from '../../engine/brief.ts'
import { parseBriefPage } from '../../engine/groups/brief-page.ts'
import type { GroupBrief } from '../../engine/groups/model.ts'
import { briefsIn, problemsIn } from '../../engine/groups/revisions.ts'
import { Refusal } from '../../engine/refusal.ts'
import { repositoryName } from '../../git/locations.ts'
import type { Remote } from '../../git/remote.ts'
import { currentBranch, type Repository } from '../../git/repository.ts'
import { type EditedPage, readHandEdit, removeFolder, writeFolder } from '../../state/groups/folder.ts'
import { type Group, readRevisions } from '../../state/groups/read.ts'
import { addRevision, loadGroup } from '../../state/groups/write.ts'
import { briefly } from '../remotes.ts'
import { findGroup } from './find.ts'
import { describeFailure, type Synced, syncWithHome } from './home-sync.ts'

export interface Visit extends Synced {
  /** The briefs that nothing has superseded, newest first. */
  briefs: GroupBrief[]
  /** What is wrong with records or with a hand edit. */
  problems: string[]
  /** Those problems, after the reason why the home was not reached. */
  warnings: string[]
}

type Stamps = Pick<Brief, 'author' | 'run' | 'writtenAt' | 'amends'> & { parents: string[] }

export async function addBrief(repo: Repository, id: string, slots: BriefSlots, stamps: Stamps): Promise<string> {
  const where = { repository: repositoryName(repo), branch: await currentBranch(repo) }
  return addRevision(repo, id, { kind: 'brief', ...slots, ...stamps, ...where })
}

/** False if the page says nothing new. Stamped with the file's own time, so that two processes that find one edit make one revision. */
export async function takeUpPage(repo: Repository, group: Group, page: EditedPage): Promise<boolean> {
  const slots = parseBriefPage(page.text)
  const heads = briefsIn(await readRevisions(repo, group.heads))
  const shown = page.parents ? briefsIn(await readRevisions(repo, page.parents)) : heads
  const says = (brief: GroupBrief): boolean => SLOTS.every(([slot]) => brief[slot]?.trim() === slots[slot]?.trim())
  if ([heads, shown].some((briefs) => briefs.length === 1 && briefs.every(says))) return false
  const parents = shown.map(({ revision }) => revision)
  await addBrief(repo, group.id, slots, { author: 'human', writtenAt: page.savedAt, parents })
  return true
}

async function takeUpHandEdit(repo: Repository, group: Group): Promise<{ takenUp?: string; refused?: string }> {
  const page = group.status === 'deleted' ? undefined : readHandEdit(repo, group)
  if (!page) return {}
  try {
    await takeUpPage(repo, group, page)
    return { takenUp: page.text }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    return {
      refused: `Your edit of ${page.path} is not taken up. ${error.message} Mend the file, or delete it to drop the edit.`,
    }
  }
}

export async function visitGroup(
  repo: Repository,
  start: Group,
  sync: ((location: string) => Remote) | Pick<Synced, 'failure'> = briefly,
): Promise<Visit> {
  const { takenUp, refused } = await takeUpHandEdit(repo, start)
  const local = takenUp === undefined ? start : await loadGroup(repo, start.id)
  const synced = typeof sync === 'function' ? await syncWithHome(repo, local, sync) : { ...sync, group: local }
  const heads = await readRevisions(repo, synced.group.heads)
  const briefs = briefsIn(heads)
  if (synced.group.status === 'deleted') removeFolder(repo, synced.group)
  else writeFolder(repo, synced.group, briefs, takenUp)
  const problems = [...(refused ? [refused] : []), ...problemsIn(heads)]
  return { ...synced, briefs, problems, warnings: [...describeFailure(repo, synced), ...problems] }
}

export async function openGroup(repo: Repository, idOrName: string): Promise<Visit> {
  const visit = await visitGroup(repo, await findGroup(repo, idOrName))
  if (visit.group.status !== 'deleted') return visit
  throw new Refusal(`Another member has deleted the group ${visit.group.name}.`, 'See `warpforge group list`.')
}

/** Sends a change to the home. One that has just been silent is not waited for again. */
export const publish = async (repo: Repository, { group, failure }: Synced): Promise<Visit> =>
  visitGroup(repo, await loadGroup(repo, group.id), failure?.silent ? { failure } : briefly)
