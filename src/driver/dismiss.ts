import { Refusal } from '../engine/refusal.ts'
import type { Repository } from '../git/repository.ts'
import { needingReview } from '../state/needs-review.ts'
import { listRuns } from '../state/run-list.ts'
import { openRun } from './operations.ts'
import type { RunHandle } from './run-handle.ts'

/** Takes a finished run off "Needs review". No file is touched. */
export async function dismissRun(repo: Repository, typed?: string): Promise<RunHandle> {
  const open = typed === undefined ? [...(await needingReview(repo, (await listRuns(repo)).runs))] : []
  const handle = await openRun(repo, typed, {
    what: 'in need of review',
    fits: ({ id }) => open.some((run) => run.id === id),
  })
  await handle.record(({ id, ending, marks }) => {
    if (!ending) throw new Refusal(`Run ${id} has not finished.`, `End it first: warpforge stop ${id}`)
    return marks.dismissed ? [] : [{ type: 'marked', marks: { dismissed: true }, text: 'Dismissed.' }]
  })
  return handle
}
