import type { RunHandle } from './run-handle.ts'
import type { Workdir } from './workdir.ts'

/** Records the edits of a step that was cut short, once its agent has ended, so that `diff` and `undo` see them. */
export async function capturePartialWork(handle: RunHandle, workdir: Workdir): Promise<void> {
  if (!handle.run.partial) return
  const { tree, branch } = await workdir.glance()
  if (branch === handle.run.branch) await handle.record([{ type: 'partial_work_seen', tree }])
}
