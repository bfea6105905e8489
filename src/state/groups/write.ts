import { createHash, randomBytes } from 'node:crypto'
import type { GroupSettings, Member } from '../../engine/groups/model.ts'
import {
  type MemberRecord,
  mergeSettings,
  parseMember,
  type Revision,
  type Revisions,
  reviseSettings,
} from '../../engine/groups/revisions.ts'
import { Refusal } from '../../engine/refusal.ts'
import { toStoredJson } from '../../engine/stored-json.ts'
import { annotatedBy, fanOut, readNotes, readTexts } from '../../git/notes.ts'
import { readObjects } from '../../git/read-objects.ts'
import type { Repository } from '../../git/repository.ts'
import { type Combine, commitNotes, type Edits, type NotesChange, updateNotes } from '../../git/write-notes.ts'
import { writeBlob } from '../../git/write-objects.ts'
import { GROUP_REFS, type Group, groupAt, isReadable, listGroups, MEMBERS, readRevisions, summarize } from './read.ts'

const unreadable = (id: string, why = 'cannot be read'): Refusal =>
  new Refusal(`Group ${id} ${why}.`, 'Update Warpforge, or see `warpforge group list`.')

export async function loadGroup(repo: Repository, id: string): Promise<Group> {
  const [group] = await listGroups(repo, id)
  if (group && isReadable(group)) return group
  throw unreadable(id, group?.error ?? 'is not in this repository')
}

/** Each revision is a note on its own blob, so no two writers ever want the same path. */
async function withRevisions(repo: Repository, group: Partial<Group>, added: Revisions): Promise<NotesChange> {
  const heads = await readRevisions(repo, group.heads ?? [])
  const summary = summarize(new Map([...heads, ...added]), group.lastActivity)
  if (!summary) throw unreadable(group.id ?? '')
  return { edits: new Map([...added.keys()].map((id) => [fanOut(id, 1), id])), message: toStoredJson(summary) }
}

const store = (repo: Repository, record: object): Promise<string> => writeBlob(repo, `${toStoredJson(record)}\n`)

/** Commits what `plan` makes of the group as it is now, if anything. */
function update(repo: Repository, id: string, plan: (group: Group) => Promise<NotesChange | undefined>): Promise<void> {
  return updateNotes(repo, GROUP_REFS + id, async () => {
    const group = await loadGroup(repo, id)
    const change = await plan(group)
    return !change || commitNotes(repo, GROUP_REFS + id, group.tip, change)
  })
}

export async function startGroup(repo: Repository, name: string): Promise<string> {
  const id = randomBytes(6).toString('hex')
  const first: Revision = { kind: 'group', parents: [], writtenAt: Date.now(), changedAt: {}, name, status: 'open' }
  const change = await withRevisions(repo, {}, new Map([[await store(repo, first), first]]))
  await commitNotes(repo, GROUP_REFS + id, undefined, change)
  return id
}

/** Gives the revision's id. Adding one that the group has changes nothing. */
export async function addRevision(repo: Repository, id: string, revision: Revision): Promise<string> {
  const oid = await store(repo, revision)
  await update(repo, id, async (group) => {
    const { notes } = await readNotes(repo, group.tip, [oid])
    return notes.get(oid)?.length ? undefined : withRevisions(repo, group, new Map([[oid, revision]]))
  })
  return oid
}

export async function changeSettings(repo: Repository, group: Group, change: Partial<GroupSettings>): Promise<void> {
  const current = mergeSettings(await readRevisions(repo, group.heads))
  if (!current) throw unreadable(group.id)
  await addRevision(repo, group.id, reviseSettings(current, change, Date.now()))
}

export type MemberReport = Omit<Member, 'at'> | { run: string; left: true }

const reportedAt = (record: MemberRecord | string): number => (typeof record === 'string' ? 0 : record.at)

/** A run has one file beside the notes, which each report replaces. */
export function putMember(repo: Repository, id: string, report: MemberReport): Promise<void> {
  const path = `${MEMBERS}/${fanOut(createHash('sha1').update(report.run).digest('hex'), 1)}`
  return update(repo, id, async ({ id: _, tip, ...summary }) => {
    const [text = ''] = await readTexts(repo, [`${tip}:${path}`])
    const last = reportedAt(parseMember(text))
    if (summary.status === 'deleted' || text.trim() === toStoredJson({ ...report, at: last })) return undefined
    const at = Math.max(Date.now(), last + 1)
    const message = toStoredJson({ ...summary, lastActivity: Math.max(summary.lastActivity, at) })
    return { edits: new Map([[path, await store(repo, { ...report, at })]]), message }
  })
}

/** Revisions merge as a set, and each member's later report wins. Only what differs is read. */
export const combineGroups =
  (repo: Repository, id: string): Combine =>
  async (ours, differences) => {
    const [commit] = await readObjects(repo, [ours])
    const message = commit?.content.toString().split('\n\n')[1] ?? ''
    const group = await groupAt(repo, { name: GROUP_REFS + id, oid: ours, message })
    if (!isReadable(group)) throw unreadable(id, group.error)

    const known = new Set(differences.map(({ before }) => before))
    const theirs = differences.flatMap(({ after, ...entry }) => (after && !known.has(after) ? { ...entry, after } : []))
    const others = theirs.filter(({ path }) => !annotatedBy(path))
    const texts = await readTexts(
      repo,
      others.flatMap(({ before, after }) => [before ?? after, after]),
    )
    const edits: Edits = new Map()
    let { lastActivity } = group
    for (const [index, { path, before, after }] of others.entries()) {
      const [ourTime = 0, theirTime = 0] = texts
        .slice(index * 2, index * 2 + 2)
        .map((text) => reportedAt(parseMember(text)))
      if (!before || theirTime > ourTime) edits.set(path, after)
      lastActivity = Math.max(lastActivity, theirTime)
    }
    const ids = theirs.filter(({ path }) => annotatedBy(path)).map(({ after }) => after)
    const merged = await withRevisions(repo, { ...group, lastActivity }, await readRevisions(repo, ids))
    return { ...merged, edits: new Map([...edits, ...merged.edits]) }
  }
