import type { Problems } from '../problems.ts'
import type { Stage } from './model.ts'
import { commandCheck, readFixer, readReview, readRounds, readWork } from './parts.ts'
import type { Scope } from './prompts.ts'
import type { Version1Document } from './schema.ts'

export const APPROVE_PLAN = 'Implement this plan?'

/** Version 1 has one shape: an optional plan, then the work, checked by commands and then by reviewers. */
export function compileVersion1(problems: Problems, document: Version1Document, checks: string[]): Stage[] {
  const plan = document.plan === null || document.plan === true ? {} : document.plan
  const needs = plan ? ['plan'] : []
  const scope: Scope = { problems, version: 1, earlier: needs, ids: [...needs, 'implement'] }
  const implement: Stage = {
    id: 'implement',
    needs,
    edits: true,
    ...readWork(scope, ['implement'], true, document.implement),
    checks: [...checks.map(commandCheck), readReview(scope, ['review'], document.review)],
    fixer: readFixer(scope, ['fix'], document.fix),
    ...readRounds(problems, ['review'], document.review),
  }
  if (!plan) return [implement]
  const planning: Stage = {
    id: 'plan',
    needs: [],
    edits: false,
    ...readWork({ ...scope, earlier: [] }, ['plan'], false, plan),
    checks: plan.approve ? [{ kind: 'approval', question: APPROVE_PLAN }] : [],
    fixer: readFixer(scope, ['plan']),
    ...readRounds(problems, ['plan']),
  }
  return [planning, implement]
}
