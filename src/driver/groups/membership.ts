import { Refusal } from '../../engine/refusal.ts'
import { driverOf } from '../../state/driver-lock.ts'
import { isLiveGroup } from '../../state/groups/read.ts'
import { loadGroup } from '../../state/groups/write.ts'
import type { RunHandle } from '../run-handle.ts'
import { refuseIfArchived } from './find.ts'
import { recordMember } from './reports.ts'
import { openGroup, publish, type Visit } from './visit.ts'

async function tell({ repo, run }: RunHandle, id: string, failure?: Visit['failure']): Promise<Visit> {
  await recordMember(repo, id, run.id, Boolean(driverOf(repo, run.id)))
  return publish(repo, { group: await loadGroup(repo, id), failure })
}

async function liveGroupOf({ repo, run }: RunHandle): Promise<string | undefined> {
  return run.group && (await isLiveGroup(repo, run.group.id)) ? run.group.id : undefined
}

/** Moves a run into a group. It has read none of the brief, so what it writes replaces nothing until it has. */
export async function addToGroup(handle: RunHandle, idOrName: string): Promise<Visit & { left?: string }> {
  const { group, failure } = await openGroup(handle.repo, idOrName)
  const former = await liveGroupOf(handle)
  if (former === group.id) return tell(handle, group.id, failure)
  refuseIfArchived(group)
  await handle.record([{ type: 'grouped', group: { id: group.id, heads: [] } }])
  const [joined, left] = await Promise.all([tell(handle, group.id, failure), former ? tell(handle, former) : undefined])
  return { ...joined, left: left?.group.name, warnings: [...joined.warnings, ...(left?.warnings ?? [])] }
}

export async function removeFromGroup(handle: RunHandle): Promise<Visit> {
  const former = await liveGroupOf(handle)
  if (!former) throw new Refusal(`Run ${handle.run.id} is in no group.`, 'See `warpforge list`.')
  await handle.record([{ type: 'grouped', group: undefined }])
  return tell(handle, former)
}
