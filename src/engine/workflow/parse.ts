import { readLimits } from '../config/limits.ts'
import { type ProjectCommands, projectCommands } from '../config/merge.ts'
import { conform } from '../conform.ts'
import { Problems } from '../problems.ts'
import { Refusal } from '../refusal.ts'
import { SHAPES } from '../shapes.ts'
import { readYaml } from '../yaml-file.ts'
import type { Stage, Workflow } from './model.ts'
import { trimmed } from './parts.ts'
import type { Version1Document, Version2Document } from './schema.ts'
import { compileVersion1 } from './version-1.ts'
import { checkDocuments, compileVersion2, guardChecks, uses } from './version-2.ts'

export interface Compiled {
  workflow: Workflow
  /** The workflow's own `checks`, else the configured ones. */
  checks: string[]
  /** Every command that the file itself spells out. */
  commands: string[]
  /** It has `use: test`, and no test command is known. The file is sound, but a run cannot start. */
  lacksTest: boolean
}

/** `compiled` is there exactly when there are no errors. */
export interface ParsedWorkflow {
  compiled?: Compiled
  errors: string[]
  warnings: string[]
}

type Document = Version1Document | Version2Document

function readDocument(problems: Problems): Document | undefined {
  const { root } = problems.file
  const keys = root.kind === 'map' ? root.entries : undefined
  const typed = keys?.get('version')?.node
  const version = typed?.kind === 'scalar' ? (typed.value ?? 1) : (typed ?? 1)
  if (version === 2) return conform(problems, SHAPES.version2, guardChecks)
  if (version !== 1) return problems.error(['version'], 'must be 1 or 2, without quotes.')
  const stages = keys?.get('stages')
  if (stages) problems.add('warning', stages.keyOffset, 'Unknown key "stages" at the top level. It needs `version: 2`.')
  return conform(problems, SHAPES.version1, () => 'warning')
}

function commandsIn(document: Document): string[] {
  const stages = document.version === 2 ? document.stages : []
  const checks = stages.flatMap(checkDocuments)
  const conditional = [...stages, ...checks, ...checks.flatMap(({ review }) => review?.reviewers ?? [])]
  const runs = [...checks.map(({ run }) => run), ...conditional.map(({ when }) => when?.run)]
  return [...new Set([...(document.checks ?? []), ...runs.filter((run) => run !== undefined)])]
}

function compile(problems: Problems, id: string, document: Document, configured: ProjectCommands): Compiled {
  const commands = document.checks ? projectCommands({ checks: document.checks }) : configured
  const stages: Stage[] =
    document.version === 2
      ? compileVersion2(problems, document, commands)
      : compileVersion1(problems, document, commands.checks)
  const header = {
    id,
    version: document.version ?? 1,
    name: document.name.trim(),
    description: trimmed(document.description),
  }
  return {
    workflow: { ...header, stages, ...readLimits(problems, document) },
    checks: commands.checks,
    commands: commandsIn(document),
    lacksTest: document.version === 2 && uses(document, 'test') && !commands.test,
  }
}

/** Compiles a workflow file of either version. `file` is its name in messages. */
export function parseWorkflow(id: string, file: string, text: string, configured: ProjectCommands): ParsedWorkflow {
  try {
    const problems = new Problems(readYaml(file, text))
    const document = readDocument(problems)
    const compiled = document && compile(problems, id, document, configured)
    return {
      compiled: problems.failed ? undefined : compiled,
      errors: problems.list('error'),
      warnings: problems.list('warning'),
    }
  } catch (error) {
    if (error instanceof Refusal) return { errors: [error.message], warnings: [] }
    throw error
  }
}
