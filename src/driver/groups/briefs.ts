// A group's brief: reading it, starting a run with it, and writing it.
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { type Brief, checkBrief } from '../../engine/brief.ts'
import { groupBriefing } from '../../engine/groups/briefing.ts'
import type { GroupBrief, GroupReading } from '../../engine/groups/model.ts'
import { briefsIn } from '../../engine/groups/revisions.ts'
import { staleness } from '../../engine/handoff/handover.ts'
import { Refusal } from '../../engine/refusal.ts'
import { workSince } from '../../git/checkout-facts.ts'
import { withoutCredentials } from '../../git/locations.ts'
import type { Repository } from '../../git/repository.ts'
import { replaceFile } from '../../state/files.ts'
import { readEditedPage, stampedPage, writeFolder } from '../../state/groups/folder.ts'
import { homeOf } from '../../state/groups/home.ts'
import { readAllRevisions, readMembers } from '../../state/groups/read.ts'
import { refuseIfArchived } from './find.ts'
import { addBrief, openGroup, publish, takeUpPage } from './visit.ts'

/** The group with its briefs and members, after a sync under the short limit. */
export async function readGroupBrief(repo: Repository, idOrName: string): Promise<GroupReading> {
  const { group, briefs, warnings } = await openGroup(repo, idOrName)
  const [{ members, problems }, work] = await Promise.all([readMembers(repo, group), workSince(repo, briefs)])
  const { id, name, status, lastActivity } = group
  const home = homeOf(repo, group)
  const runsSince = ({ writtenAt, run }: Brief): number =>
    members.filter((member) => member.at > writtenAt && member.run !== run).length
  return {
    id,
    name,
    status,
    home: home ? withoutCredentials(home) : null,
    lastActivity,
    members,
    briefs: work.map((brief) => ({ ...brief, since: { ...brief.since, runs: runsSince(brief) } })),
    warnings: [...warnings, ...problems],
  }
}

export interface EnteredGroup {
  id: string
  name: string
  /** The text for an agent. */
  briefing: string
  /** The revisions in that text: the `parents` of what the run writes later. */
  heads: string[]
  warnings: string[]
}

/** What a run needs to start in a group. */
export async function enterGroup(repo: Repository, idOrName: string): Promise<EnteredGroup> {
  const reading = await readGroupBrief(repo, idOrName)
  const { id, name, briefs, warnings } = reading
  refuseIfArchived(reading)
  warnings.push(...staleness(name, briefs[0]))
  return { id, name, briefing: groupBriefing(reading), heads: briefs.map(({ revision }) => revision), warnings }
}

export interface BriefWriter extends Pick<Brief, 'author' | 'run'> {
  /** The revisions that the writer had read, and so supersedes. Without them, it supersedes every head. */
  parents?: string[]
}

export async function writeGroupBrief(
  repo: Repository,
  idOrName: string,
  input: unknown,
  { author, run, parents }: BriefWriter,
): Promise<{ revision: string; writtenAt: number; warnings: string[] }> {
  const slots = checkBrief(input)
  const visit = await openGroup(repo, idOrName)
  // A run has also read what it wrote itself.
  const read = visit.briefs.filter(
    (head) => !parents || parents.includes(head.revision) || (run && (head.amends ?? head).run === run),
  )
  const writtenAt = Math.max(Date.now(), ...read.map((head) => head.writtenAt + 1))
  const stamps = {
    author,
    run,
    writtenAt,
    parents: [...new Set([...(parents ?? []), ...read.map((head) => head.revision)])],
  }
  const revision = await addBrief(repo, visit.group.id, slots, stamps)
  return { revision, writtenAt, warnings: (await publish(repo, visit)).warnings }
}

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
