import { type Brief, checkBrief } from '../engine/brief.ts'
import { groupBriefing } from '../engine/groups/briefing.ts'
import type { GroupReading } from '../engine/groups/model.ts'
import { staleness } from '../engine/handoff/handover.ts'
import { workSince } from '../git/checkout-facts.ts'
import { withoutCredentials } from '../git/locations.ts'
import { swapRef } from '../git/refs.ts'
import type { Repository } from '../git/repository.ts'
import { removeFolder } from '../state/groups/folder.ts'
import { homeOf } from '../state/groups/home.ts'
import { GROUP_REFS, isReadable, listGroups, readMembers } from '../state/groups/read.ts'
import { loadGroup, startGroup } from '../state/groups/write.ts'
import { checkNewName, refuseIfArchived, refuseTakenName } from './groups/find.ts'
import { addBrief, openGroup, publish, visitGroup } from './groups/visit.ts'

export async function createGroup(repo: Repository, typed: string): Promise<{ id: string; name: string }> {
  const name = await checkNewName(repo, typed)
  const group = await loadGroup(repo, await startGroup(repo, name))
  try {
    // Again, for another process may have made the same name meanwhile.
    await refuseTakenName(repo, name, group.id)
  } catch (error) {
    await swapRef(repo, GROUP_REFS + group.id, group.tip)
    throw error
  }
  for (const old of (await listGroups(repo)).filter(isReadable)) if (old.status === 'deleted') removeFolder(repo, old)
  await visitGroup(repo, group)
  return { id: group.id, name }
}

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
