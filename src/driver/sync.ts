import { listCommits } from '../git/history.ts'
import { ownRemote, remoteNames, withoutCredentials } from '../git/locations.ts'
import { exchangeNotes, patiently, RemoteError } from '../git/remote.ts'
import { type Repository, resolveRevision } from '../git/repository.ts'
import { homeOf, lastSync } from '../state/groups/home.ts'
import { type Group, isReadable, listGroups } from '../state/groups/read.ts'
import { combineVerdicts, noteCommits, VERDICTS_REF } from '../state/verdicts.ts'
import { requireLocation } from './groups/manage.ts'
import { visitGroup } from './groups/visit.ts'

export interface SyncResult {
  kind: 'verdicts' | 'group'
  name: string
  /** Null where there is nothing to sync with. */
  remote: string | null
  error: RemoteError | null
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
    if (error instanceof RemoteError) return { ...result, error }
    throw error
  }
}

async function syncGroup(repo: Repository, start: Group): Promise<SyncResult[]> {
  if (start.status === 'deleted' && (!homeOf(repo, start) || lastSync(repo, start.id).tip === start.tip)) return []
  const { group, failure = null, problems } = await visitGroup(repo, start, patiently)
  const home = homeOf(repo, group)
  const remote = home ? withoutCredentials(home) : null
  return [{ kind: 'group', name: group.name, remote, error: failure, warnings: problems }]
}

/** Exchanges verdicts with a remote, and each group with its own home. One that fails does not stop the others. */
export async function syncAll(repo: Repository, typed?: string): Promise<SyncResult[]> {
  const isNamed = typed === undefined || (await remoteNames(repo)).includes(typed)
  const remote = isNamed ? (typed ?? (await ownRemote(repo))) : await requireLocation(repo, typed)
  const groups = (await listGroups(repo)).map((group): Promise<SyncResult[]> | SyncResult => {
    if (isReadable(group)) return syncGroup(repo, group)
    return { kind: 'group', name: group.id, remote: null, error: null, warnings: [`Group ${group.id} ${group.error}.`] }
  })
  return (await Promise.all([syncVerdicts(repo, remote), ...groups])).flat()
}
