import { type Brief, checkBrief } from '../brief.ts'
import { areTexts, type Fields, fromStoredJson, isFields, isListOf, isObjectId, isTime } from '../stored-json.ts'
import { type GroupBrief, type GroupSettings, isGroupName, isShareable, type Member } from './model.ts'

export interface BriefRevision extends Brief {
  kind: 'brief'
  parents: string[]
}

export interface SettingsRevision extends GroupSettings {
  kind: 'group'
  parents: string[]
  writtenAt: number
  /** When each setting was last changed, so that a rename here and an archiving there both survive. */
  changedAt: Partial<Record<keyof GroupSettings, number>>
}

export type Revision = BriefRevision | SettingsRevision

/** Revisions by id. One that cannot be read is the reason why. */
export type Revisions = Map<string, Revision | string>

export const areSettings = ({ name, status, remote }: Fields): boolean =>
  isGroupName(name) &&
  ['open', 'archived', 'deleted'].includes(status as string) &&
  (remote === undefined || isShareable(remote))

const isOrigin = ({ author, writtenAt, run, repository, branch, head }: Fields): boolean =>
  (author === 'agent' || author === 'human') &&
  isTime(writtenAt) &&
  areTexts(run ?? '', repository ?? '', branch ?? '') &&
  !head

function isRevision(fields: Fields): boolean {
  const { kind, parents, writtenAt, changedAt, amends } = fields
  if (!isListOf(parents, isObjectId) || !isTime(writtenAt)) return false
  if (kind === 'group') return areSettings(fields) && isFields(changedAt) && Object.values(changedAt).every(isTime)
  checkBrief(fields)
  return kind === 'brief' && isOrigin(fields) && (!amends || (isFields(amends) && isOrigin(amends)))
}

export const parseRevision = (text: string): Revision | string => fromStoredJson<Revision>(text, isRevision)

/** The revisions that no other supersedes. One that cannot be read supersedes nothing, so it hides nothing. */
export function headsOf(revisions: Revisions): Revisions {
  const heads = new Map(revisions)
  for (const revision of revisions.values()) {
    if (typeof revision === 'string') continue
    for (const parent of revision.parents) {
      if ((revisions.get(parent) as Revision | undefined)?.kind === revision.kind) heads.delete(parent)
    }
  }
  return heads
}

/** Newest first, in the same order in every repository. */
function ofKind<K extends Revision['kind']>(revisions: Revisions, kind: K): [string, Revision & { kind: K }][] {
  return [...revisions]
    .filter((entry): entry is [string, Revision & { kind: K }] => (entry[1] as Revision).kind === kind)
    .sort(([oneId, one], [otherId, other]) => other.writtenAt - one.writtenAt || (oneId < otherId ? -1 : 1))
}

export const briefsIn = (revisions: Revisions): GroupBrief[] =>
  ofKind(revisions, 'brief').map(([revision, { kind, ...brief }]) => ({ ...brief, revision }))

export const problemsIn = (revisions: Revisions): string[] =>
  [...revisions].flatMap(([id, why]) =>
    typeof why === 'string' ? `Record ${id.slice(0, 12)} ${why}, and is left out.` : [],
  )

/** What the heads agree on, with them as its parents. The latest change to each setting wins, but deletion is final. */
export function mergeSettings(heads: Revisions): SettingsRevision | undefined {
  const found = ofKind(heads, 'group')
  const [newest, ...others] = found.map(([, revision]) => revision)
  if (!newest) return undefined
  const merged = { ...newest, parents: found.map(([id]) => id), changedAt: { ...newest.changedAt } }
  for (const other of others) {
    for (const key of ['name', 'status', 'remote'] as const) {
      if ((other.changedAt[key] ?? 0) <= (merged.changedAt[key] ?? 0)) continue
      Object.assign(merged, { [key]: other[key] })
      merged.changedAt[key] = other.changedAt[key]
    }
  }
  return found.some(([, { status }]) => status === 'deleted') ? { ...merged, status: 'deleted' } : merged
}

export function reviseSettings(
  current: SettingsRevision,
  change: Partial<GroupSettings>,
  now: number,
): SettingsRevision {
  // Later than all that it follows, whatever the clocks say.
  const writtenAt = Math.max(now, current.writtenAt + 1)
  const stamps = Object.fromEntries(Object.keys(change).map((key) => [key, writtenAt]))
  return { ...current, ...change, writtenAt, changedAt: { ...current.changedAt, ...stamps } }
}

/** A run's last report. One that left is kept, so that a sync cannot bring it back. */
export type MemberRecord = Member | { run: string; left: true; at: number }

export const parseMember = (text: string): MemberRecord | string =>
  fromStoredJson<MemberRecord>(
    text,
    ({ run, at, left, repository, title, branch, status }) =>
      areTexts(run) &&
      isTime(at) &&
      (left === undefined ? areTexts(repository, title, branch ?? '', status) : left === true),
  )
