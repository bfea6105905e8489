import type { RunHandle } from './run-handle.ts'
import type { Workdir } from './workdir.ts'

/** Records the edits of a step that was cut short, once its agent has ended, so that `diff` and `undo` see them. */
export async function capturePartialWork(handle: RunHandle, workdir: Workdir): Promise<void> {
  if (!handle.run.partial) return
  // Whatever stops a snapshot must not stop a pause, and is reported by the next one.
  const seen = await workdir.glance().catch(() => undefined)
  if (seen && seen.branch === handle.run.branch) await handle.record([{ type: 'partial_work_seen', tree: seen.tree }])
}
