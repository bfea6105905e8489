// What a group hears from its runs: each one's status, and a line in the brief when it ends.
import { amendForEnding } from '../../engine/groups/ending.ts'
import type { Run } from '../../engine/run/run.ts'
import { summarize } from '../../engine/run/summarize.ts'
import { statusOf } from '../../engine/run/summary.ts'
import { repositoryName } from '../../git/locations.ts'
import type { Repository } from '../../git/repository.ts'
import { wasJustSilent } from '../../state/groups/home.ts'
import { type Group, isLiveGroup, readMembers } from '../../state/groups/read.ts'
import { loadGroup, type MemberReport, putMember } from '../../state/groups/write.ts'
import { listRuns } from '../../state/run-list.ts'
import { loadRun } from '../../state/run-store.ts'
import { noteTrouble } from '../asides.ts'
import { briefly } from '../remotes.ts'
import type { RunHandle } from '../run-handle.ts'
import { syncWithHome } from './home-sync.ts'
import { addBrief, type Visit, visitGroup } from './visit.ts'

function reportOf(repo: Repository, run: Run, groupId: string, driven: boolean): MemberReport {
  if (run.group?.id !== groupId) return { run: run.id, left: true }
  const summary = summarize(run)
  const status = summary.outcome ?? statusOf(summary, driven)
  return { run: run.id, repository: repositoryName(repo), title: summary.task, branch: run.branch ?? null, status }
}

/** Reads the run again afterwards, so that a slow process cannot leave an old status over a newer one. */
export async function recordMember(repo: Repository, groupId: string, runId: string, driven = true): Promise<void> {
  for (let recorded = ''; ; ) {
    const report = reportOf(repo, (await loadRun(repo, runId)).run, groupId, driven)
    if (JSON.stringify(report) === recorded) return
    await putMember(repo, groupId, report)
    recorded = JSON.stringify(report)
  }
}

/** Makes up for reports that were never made, as when a driver is killed. */
export async function catchUpMembers(repo: Repository, group: Group): Promise<void> {
  const [{ runs }, { members }] = await Promise.all([listRuns(repo), readMembers(repo, group)])
  const reported = new Map(members.map(({ run, status }) => [run, status]))
  for (const { id, group: groupId, outcome, status } of runs) {
    if (groupId === group.id && reported.get(id) !== (outcome ?? status))
      await recordMember(repo, group.id, id, status === 'running')
  }
}

export async function reportStatus({ repo, run: { id, group } }: RunHandle): Promise<void> {
  if (!group || !(await isLiveGroup(repo, group.id))) return
  await recordMember(repo, group.id, id)
  if (!wasJustSilent(repo, group.id)) await syncWithHome(repo, await loadGroup(repo, group.id), briefly)
}

export async function reportEnding(handle: RunHandle): Promise<void> {
  const { repo, run } = handle
  const id = run.group?.id
  if (!id || !run.ending || !(await isLiveGroup(repo, id))) return
  const visit = async (): Promise<Visit> =>
    visitGroup(repo, await loadGroup(repo, id), wasJustSilent(repo, id) ? {} : briefly)
  await recordMember(repo, id, run.id)
  const { group, briefs } = await visit()
  if (group.status === 'deleted') return
  try {
    const { slots, ...stamps } = amendForEnding(briefs, run, repositoryName(repo))
    const writtenAt = Math.max(Date.now(), ...briefs.map((brief) => brief.writtenAt + 1))
    await addBrief(repo, id, slots, { ...stamps, author: 'agent', run: run.id, writtenAt })
  } catch (error) {
    return noteTrouble(handle, `The brief of ${group.name} is not updated. ${(error as Error).message}`)
  }
  const { failure } = await visit()
  if (failure || wasJustSilent(repo, id))
    await noteTrouble(
      handle,
      `The home of ${group.name} has not heard of this run's end. Run \`warpforge sync\` later.`,
    )
}
