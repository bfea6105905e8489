import { checkGroupName, type GroupSettings, isSameName } from '../../engine/groups/model.ts'
import { Refusal } from '../../engine/refusal.ts'
import { didYouMean } from '../../engine/suggest.ts'
import { nameSome } from '../../engine/text.ts'
import type { Repository } from '../../git/repository.ts'
import { type Group, listGroups, liveGroups } from '../../state/groups/read.ts'
import { briefly } from '../remotes.ts'
import { syncWithHome } from './home-sync.ts'

export function pickGroup(groups: Group[], idOrName: string): Group | undefined {
  const named = groups.filter(({ name }) => isSameName(name, idOrName))
  if (named.length < 2) return groups.find(({ id }) => id === idOrName) ?? named[0]
  throw new Refusal(
    `${named.length} groups are named ${idOrName}: ${nameSome(named.map(({ id }) => id))}.`,
    'Give the id instead. `warpforge group rename ID NEW` tells them apart.',
  )
}

export async function findGroup(repo: Repository, idOrName: string): Promise<Group> {
  const groups = liveGroups(await listGroups(repo))
  const local = pickGroup(groups, idOrName)
  if (local) return local
  // Another member may have just given a group this name.
  const synced = await Promise.all(groups.map(async (group) => (await syncWithHome(repo, group, briefly)).group))
  const renamed = pickGroup(liveGroups(synced), idOrName)
  if (renamed) return renamed
  const names = liveGroups(synced).map(({ name }) => name)
  throw new Refusal(
    `There is no group ${idOrName} in this repository.${didYouMean(idOrName, names)}`,
    'See `warpforge group list`, or use `warpforge group create NAME` or `warpforge group join NAME --from PATH`.',
  )
}

export async function refuseTakenName(repo: Repository, name: string, ownId?: string): Promise<void> {
  const other = liveGroups(await listGroups(repo)).find((group) => group.id !== ownId && isSameName(group.name, name))
  if (!other) return
  throw new Refusal(
    `This repository already has ${other.status === 'archived' ? 'an archived' : 'a'} group named ${other.name}.`,
    'Choose another name, or rename that one with `warpforge group rename OLD NEW`.',
  )
}

export async function checkNewName(repo: Repository, typed: string): Promise<string> {
  const name = checkGroupName(typed)
  await refuseTakenName(repo, name)
  return name
}

export function refuseIfArchived({ name, status }: GroupSettings): void {
  if (status !== 'archived') return
  throw new Refusal(`The group ${name} is archived, and takes no new runs.`, `Run \`warpforge group reopen ${name}\`.`)
}
