import prettyMs from 'pretty-ms'
import { exchangeNotes, pushNotes, type Remote, RemoteError } from '../../git/remote.ts'
import type { Repository } from '../../git/repository.ts'
import { inTurn } from '../../git/turns.ts'
import { homeOf, lastSync, rememberSync } from '../../state/groups/home.ts'
import { GROUP_REFS, type Group } from '../../state/groups/read.ts'
import { combineGroups, loadGroup } from '../../state/groups/write.ts'

export interface Synced {
  group: Group
  /** Why the home was not reached. The group is then the local copy. */
  failure?: RemoteError
}

/** Gives the commit that the remote has afterwards. */
export async function exchangeGroup(
  repo: Repository,
  { id, tip }: Group,
  remote: Remote,
  wantsPush?: () => Promise<boolean>,
): Promise<string | undefined> {
  // With news of our own, a push alone is enough if the home has none.
  const pushed =
    lastSync(repo, id).tip !== tip && (await pushNotes(repo, remote, GROUP_REFS + id, tip).catch(ifRefused))
  return pushed ? tip : exchangeNotes(repo, remote, GROUP_REFS + id, combineGroups(repo, id), wantsPush)
}

/** A home that takes nothing from us may still have news to fetch; one that is silent is not asked twice. */
function ifRefused(error: unknown): false {
  if (error instanceof RemoteError && !error.silent) return false
  throw error
}

const QUEUE_MS = 4_000

/** Processes that want a sync at once share one: any that began after they asked will do. */
function syncOnce(repo: Repository, id: string, remote: () => Remote): Promise<void> {
  const asked = Date.now()
  return inTurn(repo, `sync ${id}`, QUEUE_MS, async () => {
    const at = Date.now()
    const group = await loadGroup(repo, id)
    const last = lastSync(repo, id)
    if (last.at && last.at > asked && last.at <= at && last.tip === group.tip) return
    const home = remote()
    // What was written here is not for a home that turns out to be a former one.
    const isStillHome = async (): Promise<boolean> => homeOf(repo, await loadGroup(repo, id)) === home.location
    rememberSync(repo, id, { tip: await exchangeGroup(repo, group, home, isStillHome), at })
  })
}

/** Syncs a group with its home, and with the next one if the group turns out to have moved. */
export async function syncWithHome(
  repo: Repository,
  start: Group,
  reach: (location: string) => Remote,
): Promise<Synced> {
  const visited = new Set<string>()
  let group = start
  for (;;) {
    const home = homeOf(repo, group)
    if (!home || visited.has(home)) return { group }
    visited.add(home)
    try {
      await syncOnce(repo, group.id, () => reach(home))
    } catch (failure) {
      if (!(failure instanceof RemoteError)) throw failure
      if (failure.silent) rememberSync(repo, group.id, { ...lastSync(repo, group.id), silentAt: Date.now() })
      return { group: await loadGroup(repo, group.id), failure }
    }
    group = await loadGroup(repo, group.id)
  }
}

export function describeFailure(repo: Repository, { group, failure }: Synced): string[] {
  if (!failure) return []
  const { at } = lastSync(repo, group.id)
  const age = at ? `last synced ${prettyMs(Math.max(1000, Date.now() - at), { compact: true })} ago` : 'never synced'
  return [`Using the local copy of ${group.name} (${age}) until \`warpforge sync\` works. ${failure.message}`]
}
