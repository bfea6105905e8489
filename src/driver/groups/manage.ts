import { checkGroupName, type GroupSettings, isShareable } from '../../engine/groups/model.ts'
import { Refusal } from '../../engine/refusal.ts'
import { didYouMean } from '../../engine/suggest.ts'
import { isUrl, locate, mainFolder, withoutCredentials } from '../../git/locations.ts'
import { swapRef } from '../../git/refs.ts'
import { withFetched } from '../../git/remote.ts'
import { openRepository, type Repository } from '../../git/repository.ts'
import { mergeNotes } from '../../git/write-notes.ts'
import { removeFolder } from '../../state/groups/folder.ts'
import { homeOf, rememberHome, rememberSync } from '../../state/groups/home.ts'
import { GROUP_REFS, groupAt, isReadable, listGroups, liveGroups } from '../../state/groups/read.ts'
import { changeSettings, combineGroups, loadGroup, startGroup } from '../../state/groups/write.ts'
import { briefly, patiently } from '../remotes.ts'
import { checkNewName, pickGroup, refuseTakenName } from './find.ts'
import { exchangeGroup } from './home-sync.ts'
import { openGroup, publish, type Visit, visitGroup } from './visit.ts'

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

/** Renames, archives, reopens or deletes a group, and tells its home. */
export async function changeGroup(
  repo: Repository,
  idOrName: string,
  typed: Pick<GroupSettings, 'name'> | Pick<GroupSettings, 'status'>,
): Promise<Visit> {
  const change = 'name' in typed ? { name: checkGroupName(typed.name) } : typed
  const visit = await openGroup(repo, idOrName)
  if ('name' in change) await refuseTakenName(repo, change.name, visit.group.id)
  await changeSettings(repo, visit.group, change)
  return publish(repo, visit)
}

export async function requireLocation(repo: Repository, typed: string): Promise<string> {
  const location = await locate(repo, typed)
  if (location && isShareable(location)) return location
  throw new Refusal(
    `${withoutCredentials(typed)} is not a remote of this repository, a git URL or a path that exists.`,
    'See `git remote -v`, or give the full URL.',
  )
}

export async function joinGroup(repo: Repository, idOrName: string, from: string): Promise<Visit> {
  const typed = await requireLocation(repo, from)
  const location = isUrl(typed) ? typed : await openRepository(typed).then(mainFolder, () => typed)
  if (location === mainFolder(repo))
    throw new Refusal(`${from} is this repository.`, 'Name the one that has the group.')
  const theirs = await withFetched(repo, patiently(location), `${GROUP_REFS}*`, async (refs) => {
    const offered = liveGroups(await Promise.all(refs.map((ref) => groupAt(repo, ref))))
    const group = pickGroup(offered, idOrName)
    if (!group) {
      const suggestion = didYouMean(
        idOrName,
        offered.map(({ name }) => name),
      )
      throw new Refusal(
        `${withoutCredentials(location)} has no group ${idOrName}.${suggestion}`,
        'Run `warpforge group list` in a repository that has it. A remote has it after `warpforge group share`.',
      )
    }
    await refuseTakenName(repo, group.name, group.id)
    await mergeNotes(repo, GROUP_REFS + group.id, group.tip, combineGroups(repo, group.id))
    return group
  })
  // A URL is this person's way to the shared remote. A member's checkout only leads to it.
  rememberHome(repo, theirs.id, isUrl(location) || !theirs.remote ? { location, standsFor: theirs.remote } : {})
  rememberSync(repo, theirs.id, { tip: theirs.tip, at: Date.now() })
  const visit = await visitGroup(repo, await loadGroup(repo, theirs.id))
  if (visit.group.status !== 'deleted') return visit
  throw new Refusal(`The group ${theirs.name} has been deleted.`, 'Make a new one with `warpforge group create`.')
}

/** Makes a remote the group's home. Nothing changes unless that remote takes the group. */
export async function shareGroup(repo: Repository, idOrName: string, to: string): Promise<Visit> {
  const location = await requireLocation(repo, to)
  const remote = withoutCredentials(location)
  const { group } = await openGroup(repo, idOrName)
  const formerHome = homeOf(repo, group)
  await exchangeGroup(repo, group, patiently(location))
  await changeSettings(repo, await loadGroup(repo, group.id), { remote })
  rememberHome(repo, group.id, { location, standsFor: remote })
  const visit = await visitGroup(repo, await loadGroup(repo, group.id), patiently)
  if (formerHome && formerHome !== location) {
    // The other members still sync there, and that is where they learn of the move.
    await exchangeGroup(repo, visit.group, briefly(formerHome)).catch(({ message }: Error) =>
      visit.warnings.push(`The former home has not heard of the move, so its members must join again. ${message}`),
    )
  }
  return visit
}
