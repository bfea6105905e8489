import type { LoadedWorkflow } from '../../state/workflows.ts'
import type { WorkflowSummary } from '../../views/workflow-list.ts'

export const summarize = ({ id, source, file, compiled, errors, warnings }: LoadedWorkflow): WorkflowSummary => ({
  id,
  name: compiled?.workflow.name ?? id,
  description: compiled?.workflow.description ?? null,
  source,
  file,
  error: errors.join('\n') || null,
  warnings,
})
