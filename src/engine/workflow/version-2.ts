import { readDuration } from '../config/limits.ts'
import type { ProjectCommands } from '../config/merge.ts'
import type { KeyPolicy } from '../conform.ts'
import type { KeyPath, Problems } from '../problems.ts'
import { orderStages, type PlacedStage } from './graph.ts'
import type { Check, Stage } from './model.ts'
import { readCondition, readFixer, readGlobs, readReview, readRounds, readWork } from './parts.ts'
import type { Scope } from './prompts.ts'
import type { CheckDocument, Version2Document } from './schema.ts'

const KINDS = ['run', 'use', 'review', 'approval'] as const
const GUARDING_KEY = /\b(checks|protect|needs|edits|when|expect|run|use|review|reviewers|approval|approve)\b/

/** A key in a check, or one that is like a check's, is an error: to ignore it would let more through. */
export const guardChecks: KeyPolicy = ({ key, path, suggestion }) =>
  path.includes('checks') || path.includes('when') || GUARDING_KEY.test(key + suggestion) ? 'error' : 'warning'

export const checkDocuments = ({ checks = [] }: Version2Document['stages'][number]): CheckDocument[] =>
  checks.map((check) => (typeof check === 'string' ? { run: check } : check))

export const uses = (document: Version2Document, what: 'checks' | 'test'): boolean =>
  document.stages.flatMap(checkDocuments).some(({ use }) => use === what)

function readCheck(scope: Scope, path: KeyPath, check: CheckDocument, commands: ProjectCommands): Check[] {
  const { problems } = scope
  const kinds = KINDS.filter((kind) => kind in check)
  if (kinds.length !== 1) {
    problems.error(
      path,
      `must have exactly one of ${KINDS.join(', ')}.${kinds.length > 1 ? ' Start each check with a dash.' : ''}`,
    )
    return []
  }
  const when = readCondition(problems, path, check.when)
  if (check.run || check.use) {
    const timeoutMs = readDuration(problems, [...path, 'timeout'], check.timeout)
    const runs = check.run ?? (check.use === 'test' ? commands.test : commands.checks) ?? []
    return [runs].flat().map((run) => ({ kind: 'command', run, expect: check.expect ?? 'success', timeoutMs, when }))
  }
  for (const key of ['expect', 'timeout'])
    if (key in check) problems.error([...path, key], 'applies only to a command.')
  if (check.approval) return [{ kind: 'approval', question: check.approval.trim(), when }]
  return [{ ...readReview(scope, [...path, 'review'], check.review ?? {}), when }]
}

function readStage(scope: Scope, { document, index, needs }: PlacedStage, commands: ProjectCommands): Stage {
  const { problems } = scope
  const path = ['stages', index]
  const { id, edits = true, protect = [] } = document
  const guard: Check[] =
    protect.length > 0 ? [{ kind: 'protect', globs: readGlobs(problems, [...path, 'protect'], protect) }] : []
  const checks = checkDocuments(document).flatMap((check, i) =>
    readCheck(scope, [...path, 'checks', i], check, commands),
  )
  return {
    id,
    needs,
    edits,
    when: readCondition(problems, path, document.when),
    ...readWork(scope, path, edits, document),
    checks: [...guard, ...checks],
    fixer: readFixer(scope, [...path, 'fix'], document.fix),
    ...readRounds(problems, path, document),
  }
}

const isChecked = ({ checks }: Stage): boolean => checks.some(({ kind }) => kind !== 'protect')

function warnOfUncheckedEdits(problems: Problems, stages: (PlacedStage & { stage: Stage })[]): void {
  if (!stages.some(({ stage }) => isChecked(stage))) {
    problems.warn(['stages'], 'has no check at all, so a run cannot end approved.')
    return
  }
  for (const [position, { stage, index }] of stages.entries()) {
    // A stage that only reads may start before one that it does not need.
    const after = stages.slice(position).filter((later) => later.stage.edits || later.earlier.includes(stage.id))
    if (!stage.edits || after.some((later) => isChecked(later.stage))) continue
    problems.warn(
      ['stages', index],
      `(${stage.id}) edits after the last check, so a run in which it changes a file ends unapproved.`,
    )
  }
}

export function compileVersion2(problems: Problems, document: Version2Document, commands: ProjectCommands): Stage[] {
  const ids = document.stages.map(({ id }) => id)
  const stages = orderStages(problems, document.stages).map((placed) => ({
    ...placed,
    stage: readStage({ problems, version: 2, earlier: placed.earlier, ids }, placed, commands),
  }))
  if (document.checks?.length && !uses(document, 'checks') && !uses(document, 'test')) {
    problems.error(['checks'], "would never run. Add `- use: checks` to a stage's checks.")
  }
  if (!problems.failed) warnOfUncheckedEdits(problems, stages)
  return stages.map(({ stage }) => stage)
}
