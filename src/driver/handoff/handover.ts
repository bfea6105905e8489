// What a new session is told of work that others began: after `fork`, after `switch`, or when a session is lost.
import { groupBriefing } from '../../engine/groups/briefing.ts'
import { describeHandover, type Handover, MOST_COMMITS } from '../../engine/handoff/handover.ts'
import type { Run } from '../../engine/run/run.ts'
import { paragraphs } from '../../engine/text.ts'
import { recentSubjects, uncommittedPaths } from '../../git/checkout-facts.ts'
import { currentBranch, type Repository } from '../../git/repository.ts'
import { loadRun } from '../../state/run-store.ts'
import type { RunHandle } from '../run-handle.ts'
import { readGroupOf, readOwnBrief } from './briefs.ts'
import { runCaller } from './callers.ts'

export async function readHandover(repo: Repository, run: Run): Promise<Handover> {
  const [brief, branch, subjects, uncommitted] = await Promise.all([
    readOwnBrief({ repo, brief: run.brief }),
    currentBranch(repo),
    recentSubjects(repo, MOST_COMMITS),
    uncommittedPaths(repo),
  ])
  return { brief, branch, base: run.spec.head, subjects, uncommitted, findings: run.findings }
}

export async function handOver(handle: RunHandle, repo: Repository, seat: string): Promise<string> {
  const caller = runCaller(handle, repo, seat)
  // The work goes on without a group that cannot be read.
  const [handover, group] = await Promise.all([readHandover(repo, handle.run), readGroupOf(caller).catch(() => {})])
  return paragraphs(describeHandover(handover), group ? groupBriefing(group) : '')
}

/** The runs that a fork goes on from, the first one first, as far as they are still on record. */
export async function predecessorsOf(repo: Repository, { spec }: Run): Promise<Run[]> {
  const stored = spec.forkOf && (await loadRun(repo, spec.forkOf).catch(() => undefined))
  return stored ? [...(await predecessorsOf(repo, stored.run)), stored.run] : []
}
