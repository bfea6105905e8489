import type { Run } from '../engine/run/run.ts'
import { summarize } from '../engine/run/summarize.ts'
import { aside } from './asides.ts'
import type { RunHandle } from './run-handle.ts'

const reports = () => import('./groups/reports.ts')

/** Tells a run's group of a transition that changed its status. `before` is the run as last saved, if it has been. */
export function tellGroup(handle: RunHandle, before: Run | undefined): void {
  const { run } = handle
  if (!run.group || (before && summarize(before).status === summarize(run).status)) return
  aside(async () => (await reports())[run.ending ? 'reportEnding' : 'reportStatus'](handle))
}
