import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { ProjectCommands } from '../engine/config/merge.ts'
import { Refusal } from '../engine/refusal.ts'
import { type Compiled, type ParsedWorkflow, parseWorkflow } from '../engine/workflow/parse.ts'
import type { Repository } from '../git/repository.ts'
import { workingFiles } from './project-files.ts'
import { schemaComment, writeSchemas } from './schemas.ts'
import { findWorkflow, PROJECT_WORKFLOWS, type WorkflowFile } from './workflow-files.ts'

export type LoadedWorkflow = WorkflowFile & ParsedWorkflow

/** A file that is invalid or unreadable gives its errors, and throws nothing. */
export async function loadWorkflow(found: WorkflowFile, commands: ProjectCommands): Promise<LoadedWorkflow> {
  const parsed = await found.read().then(
    (text) => parseWorkflow(found.id, found.file, text, commands),
    (error: Error): ParsedWorkflow => ({ errors: [error.message], warnings: [] }),
  )
  const twin = found.twin ? [`${found.file}:1:1: ${found.twin} has the same id, and is ignored.`] : []
  return { ...found, ...parsed, warnings: [...twin, ...parsed.warnings] }
}

export function requireValid({ id, file, compiled, errors }: LoadedWorkflow): Compiled {
  if (compiled) return compiled
  throw new Refusal(
    `The workflow ${id} is invalid.\n${errors.join('\n')}`,
    `Mend ${file}. \`warpforge workflow check\` tries it.`,
  )
}

/** Writes a built-in or global workflow into the project, and gives the new file's path there. */
export async function copyWorkflow(repo: Repository, id: string): Promise<string> {
  const { source, file, read } = await findWorkflow(workingFiles(repo), id)
  if (source === 'project')
    throw new Refusal(`${file} already exists.`, 'Edit it, or move it away to get a fresh copy.')
  const path = `${PROJECT_WORKFLOWS}/${id}.yaml`
  const text = await read()
  mkdirSync(join(repo.root, PROJECT_WORKFLOWS), { recursive: true })
  writeFileSync(join(repo.root, path), source === 'built-in' ? `${schemaComment('workflow')}\n${text}` : text, {
    flag: 'wx',
  })
  writeSchemas(join(repo.root, '.warpforge'))
  return path
}
