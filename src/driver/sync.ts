import { listCommits } from '../git/history.ts'
import { ownRemote, remoteNames, withoutCredentials } from '../git/locations.ts'
import { exchangeNotes } from '../git/remote.ts'
import { type Repository, resolveRevision } from '../git/repository.ts'
import { homeOf, lastSync } from '../state/groups/home.ts'
import { type Group, isReadable, listGroups } from '../state/groups/read.ts'
import { loadGroup } from '../state/groups/write.ts'
import { combineVerdicts, noteCommits, VERDICTS_REF } from '../state/verdicts.ts'
import { requireLocation } from './groups/manage.ts'
import { catchUpMembers } from './groups/reports.ts'
import { type Visit, visitGroup } from './groups/visit.ts'
import { patiently } from './remotes.ts'

export interface SyncResult {
  kind: 'verdicts' | 'group'
  name: string
  /** Null where there is nothing to sync with. */
  remote: string | null
  error: Error | null
  warnings: string[]
}

const COMMITS_TO_NOTE = 1_000

async function syncVerdicts(repo: Repository, location: string | undefined): Promise<SyncResult> {
  const recent = await listCommits(repo, [`-${COMMITS_TO_NOTE}`, '--ignore-missing', '--branches', 'HEAD'])
  const remote = location ? withoutCredentials(location) : null
  const result: SyncResult = { kind: 'verdicts', name: 'verdicts', remote, error: null, warnings: [] }
  await noteCommits(repo, recent)
  if (!location) return result
  const exchange = (): Promise<string | undefined> =>
    exchangeNotes(repo, patiently(location), VERDICTS_REF, combineVerdicts(repo))
  try {
    const shared = await exchange()
    // The verdicts that have just arrived may be about commits that only this clone has.
    await noteCommits(repo, recent)
    if (shared !== (await resolveRevision(repo, VERDICTS_REF))) await exchange()
    return result
  } catch (error) {
    return { ...result, error: error as Error }
  }
}

/** A deleted group is synced until its home knows. */
const isSettled = (repo: Repository, group: Group): boolean =>
  group.status === 'deleted' && (!homeOf(repo, group) || lastSync(repo, group.id).tip === group.tip)

async function syncGroup(repo: Repository, start: Group): Promise<SyncResult> {
  const result = (group: Group, error: Error | null, warnings: string[]): SyncResult => {
    const home = homeOf(repo, group)
    return { kind: 'group', name: group.name, remote: home ? withoutCredentials(home) : null, error, warnings }
  }
  const visit = async (): Promise<Visit> => {
    await catchUpMembers(repo, start)
    return visitGroup(repo, await loadGroup(repo, start.id), patiently)
  }
  return visit().then(
    ({ group, failure, problems }) => {
      const news = group.status === 'deleted' && start.status !== 'deleted'
      return result(group, failure ?? null, news ? [`Another member has deleted the group ${group.name}.`] : problems)
    },
    (error) => result(start, error, []),
  )
}

/** Exchanges verdicts with a remote, and each group with its own home. One that fails does not stop the others. */
export async function syncAll(repo: Repository, typed?: string): Promise<SyncResult[]> {
  const isNamed = typed === undefined || (await remoteNames(repo)).includes(typed)
  const remote = isNamed ? (typed ?? (await ownRemote(repo))) : await requireLocation(repo, typed)
  const groups = (await listGroups(repo)).map((group): Promise<SyncResult>[] | SyncResult => {
    if (isReadable(group)) return isSettled(repo, group) ? [] : [syncGroup(repo, group)]
    return { kind: 'group', name: group.id, remote: null, error: null, warnings: [`Group ${group.id} ${group.error}.`] }
  })
  return Promise.all([syncVerdicts(repo, remote), ...groups.flat()])
}
