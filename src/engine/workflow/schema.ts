import { type } from 'arktype'
import { FILLED, limitKeys } from '../config/limits.ts'

const REASK = "'same_session' | 'fresh'"
const TEXTS = [FILLED, '[]'] as const

const header = { name: FILLED, 'description?': 'string', ...limitKeys } as const
const work = { 'agent?': 'string', 'model?': 'string', 'prompt?': 'string' } as const
const fix = { ...work, 'reask?': REASK } as const
const rounds = { 'max_rounds?': 'number.integer >= 1', 'on_limit?': "'ask' | 'finish'" } as const
const reviewer = { ...work, 'focus?': 'string' } as const
const panel = {
  'quorum?': 'number.integer >= 1',
  'reask?': REASK,
  'context?': "('prompt' | 'plan' | 'implementer_summary' | 'diff')[]",
} as const

export const version1Schema = type({
  'version?': '1',
  ...header,
  'plan?': [{ ...work, 'approve?': 'boolean' }, '|', 'boolean | null'],
  'implement?': work,
  'review?': { ...rounds, ...panel, 'reviewers?': [reviewer, '[]'] },
  'fix?': fix,
})

const when = type({ 'changed?': TEXTS, 'run?': FILLED })
const review = type({ ...panel, 'reviewers?': type({ ...reviewer, 'when?': when }).array() })
const check = type({
  'run?': FILLED,
  'use?': "'checks' | 'test'",
  'expect?': "'success' | 'failure'",
  'timeout?': 'string',
  'review?': review.or('null'),
  'approval?': FILLED,
  'when?': when,
})
const stage = type({
  id: 'string',
  'needs?': 'string[]',
  'edits?': 'boolean',
  'when?': when,
  ...work,
  'protect?': TEXTS,
  ...rounds,
  'checks?': check.or(FILLED).array(),
  'fix?': fix,
})

export const version2Schema = type({ version: '2', ...header, stages: stage.array() })

export type Version1Document = typeof version1Schema.infer
export type Version2Document = typeof version2Schema.infer
export type StageDocument = Version2Document['stages'][number]
export type CheckDocument = Exclude<NonNullable<StageDocument['checks']>[number], string>
export type ReviewDocument = NonNullable<CheckDocument['review']>
