import type { GroupSettings, Member } from '../../engine/groups/model.ts'
import {
  areSettings,
  headsOf,
  mergeSettings,
  parseMember,
  parseRevision,
  type Revisions,
} from '../../engine/groups/revisions.ts'
import { fromStoredJson, isListOf, isObjectId, isTime } from '../../engine/stored-json.ts'
import { annotatedBy, readFiles, readTexts } from '../../git/notes.ts'
import { listRefs, type Ref } from '../../git/refs.ts'
import type { Repository } from '../../git/repository.ts'

export const GROUP_REFS = 'refs/notes/warpforge/groups/'
export const MEMBERS = 'members'

/** The message of each commit on a group's ref. It follows from the notes, and saves reading them all. */
export interface Summary extends GroupSettings {
  lastActivity: number
  heads: string[]
}

export interface Group extends Summary {
  id: string
  tip: string
}

export interface UnreadableGroup {
  id: string
  error: string
}

export const isReadable = (group: Group | UnreadableGroup): group is Group => 'tip' in group

export function summarize(revisions: Revisions, activity = 0): Summary | undefined {
  const heads = headsOf(revisions)
  const settings = mergeSettings(heads)
  if (!settings) return undefined
  let lastActivity = activity
  for (const head of heads.values()) if (typeof head !== 'string') lastActivity = Math.max(lastActivity, head.writtenAt)
  const { name, status, remote } = settings
  return { name, status, remote, lastActivity, heads: [...heads.keys()].sort() }
}

export async function readRevisions(repo: Repository, ids: string[]): Promise<Revisions> {
  const texts = await readTexts(repo, ids)
  return new Map(ids.map((id, index) => [id, parseRevision(texts[index] ?? '')]))
}

export async function readAllRevisions(repo: Repository, tip: string): Promise<Revisions> {
  return new Map((await readFiles(repo, tip, [], annotatedBy)).map(({ oid, text }) => [oid, parseRevision(text)]))
}

/** The group at a ref. If something else wrote the last commit, its summary is worked out from the notes. */
export async function groupAt(repo: Repository, { name, oid: tip, message }: Ref): Promise<Group | UnreadableGroup> {
  const id = name.slice(GROUP_REFS.length)
  if (!/^[\w-]{1,64}$/.test(id)) return { id, error: 'is not the id of a group' }
  const stored = fromStoredJson<Summary>(
    message,
    (fields) => areSettings(fields) && isTime(fields.lastActivity) && isListOf(fields.heads, isObjectId),
  )
  if (typeof stored !== 'string') return { ...stored, id, tip }
  const summary = await readAllRevisions(repo, tip).then(summarize, () => undefined)
  return summary ? { ...summary, id, tip } : { id, error: stored }
}

/** Every group, deleted and unreadable ones too; or the one with this id. */
export async function listGroups(repo: Repository, id = ''): Promise<(Group | UnreadableGroup)[]> {
  return Promise.all((await listRefs(repo, GROUP_REFS + id)).map((ref) => groupAt(repo, ref)))
}

export const liveGroups = (groups: (Group | UnreadableGroup)[]): Group[] =>
  groups.filter(isReadable).filter(({ status }) => status !== 'deleted')

export const isLiveGroup = async (repo: Repository, id: string): Promise<boolean> =>
  liveGroups(await listGroups(repo, id)).length > 0

/** The runs in a group, latest first, and what could not be read of them. */
export async function readMembers(
  repo: Repository,
  { tip }: Group,
): Promise<{ members: Member[]; problems: string[] }> {
  const members: Member[] = []
  const problems: string[] = []
  for (const { oid, text } of await readFiles(repo, tip, [MEMBERS])) {
    const record = parseMember(text)
    if (typeof record === 'string') problems.push(`Member record ${oid.slice(0, 12)} ${record}, and is left out.`)
    else if (!('left' in record)) members.push(record)
  }
  return { members: members.sort((a, b) => b.at - a.at), problems }
}
