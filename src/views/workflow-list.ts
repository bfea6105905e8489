import stringWidth from 'string-width'
import { count, oneLine } from '../engine/text.ts'
import { safe } from './safe.ts'

export interface WorkflowSummary {
  id: string
  /** The id, if the file is invalid. */
  name: string
  description: string | null
  source: string
  file: string
  /** One error on each line. */
  error: string | null
  warnings: string[]
}

export const problemLines = ({ error, warnings }: Pick<WorkflowSummary, 'error' | 'warnings'>): string[] => [
  ...(error?.split('\n') ?? []).map((line) => safe(`error: ${line}`)),
  ...warnings.map((line) => safe(`warning: ${line}`)),
]

export function listWorkflows(workflows: WorkflowSummary[]): string {
  const width = Math.max(...workflows.map(({ id }) => stringWidth(id)))
  const rows = workflows.flatMap((workflow) => {
    const { id, source, name, error } = workflow
    const row = `${id}${' '.repeat(width - stringWidth(id))}  ${source.padEnd(8)}  ${error ? '(invalid)' : oneLine(name)}`
    return [safe(row), ...problemLines(workflow).map((line) => `  ${line}`)]
  })
  return rows.join('\n')
}

export function describeChecked(workflow: WorkflowSummary): string {
  const { id, error, warnings } = workflow
  const verdict = error
    ? 'is invalid'
    : warnings.length > 0
      ? `is valid, with ${count(warnings.length, 'warning')}`
      : 'is valid'
  return [safe(`${id} ${verdict}.`), ...problemLines(workflow).map((line) => `  ${line}`)].join('\n')
}
