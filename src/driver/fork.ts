// A successor to a run: the same base and directory, and new sessions that start from the run's own brief.
import { describeHandover, staleness } from '../engine/handoff/handover.ts'
import { Refusal } from '../engine/refusal.ts'
import type { Run } from '../engine/run/run.ts'
import { workerSeat } from '../engine/run/seats.ts'
import { paragraphs } from '../engine/text.ts'
import type { Casting } from '../engine/workflow/model.ts'
import { openRepository } from '../git/repository.ts'
import { liveDrivers, refuseIfDriven } from '../state/driver-lock.ts'
import { isLiveGroup } from '../state/groups/read.ts'
import { homeOf } from '../state/places.ts'
import { readStoredAttachments } from '../state/run-store.ts'
import { readHandover } from './handoff/handover.ts'
import { type Prepared, prepareRun, type RunRequest } from './prepare.ts'
import type { RunHandle } from './run-handle.ts'
import { Workdir } from './workdir.ts'

/** What is left out is as in the run, but for a group of `null`, which is none. */
export interface ForkRequest extends Omit<RunRequest, 'group' | 'review'> {
  group?: string | null
}

/** The lead, or whoever the person gave its work to. */
function leadOf(run: Run): Casting {
  const stage = run.spec.workflow.stages.findLast(({ id, agent }) => !agent && run.recast[id])
  return stage ? workerSeat(run, stage) : run.spec.lead
}

function refuseMisfit({ id, spec }: Run, { task, worktree }: ForkRequest): void {
  if (worktree && !spec.worktree) {
    throw new Refusal(`A fork works in the directory of run ${id}, which has its changes.`, 'Leave out --worktree.')
  }
  if (spec.reviewOnly && !task) {
    throw new Refusal(`Run ${id} only judged a change.`, `Say what to do with it: warpforge fork ${id} "TASK"`)
  }
}

export async function prepareFork({ repo, run, stored }: RunHandle, request: ForkRequest): Promise<Prepared> {
  refuseMisfit(run, request)
  const workdir = (await Workdir.of(repo, run)).repo
  const holder = liveDrivers(repo).find((claim) => claim.workdir === workdir.root)
  if (holder?.run === run.id)
    throw new Refusal(`Run ${run.id} is still being driven.`, `End it first: warpforge stop ${run.id}`)
  refuseIfDriven(holder, '')

  const lead = request.agent ? { agent: request.agent } : leadOf(run)
  const kept = run.group && (await isLiveGroup(repo, run.group.id)) ? run.group.id : undefined
  const [prepared, handover] = await Promise.all([
    prepareRun(await openRepository(homeOf(repo, run)), {
      task: request.task || run.spec.task,
      workflow: request.workflow ?? run.spec.workflow.id,
      agent: lead.agent,
      model: request.model ?? lead.model,
      attachments: request.attachments?.length ? request.attachments : await readStoredAttachments(repo, stored),
      group: request.group === undefined ? kept : (request.group ?? undefined),
    }),
    readHandover(workdir, run),
  ])
  const { head, worktree } = run.spec
  const briefing = paragraphs(describeHandover(handover), prepared.spec.briefing)
  return {
    ...prepared,
    spec: { ...prepared.spec, head, worktree, briefing, forkOf: run.id },
    base: run.base,
    brief: run.brief,
    warnings: [...prepared.warnings, ...staleness(`run ${run.id}`, handover.brief)],
  }
}
