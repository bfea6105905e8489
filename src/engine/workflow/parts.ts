// The parts of a stage that both versions of the format spell alike.
import type { KeyPath, Problems } from '../problems.ts'
import { ALL_CONTEXT, fixPrompt, implementPrompt, planPrompt, reviewPrompt } from '../prompts/defaults.ts'
import { placeholdersIn } from '../prompts/template.ts'
import { count } from '../text.ts'
import type { Cast, CommandCheck, Condition, ContextItem, Fixer, ReviewCheck, Stage } from './model.ts'
import { readPrompt, type Scope } from './prompts.ts'
import type { ReviewDocument, StageDocument } from './schema.ts'

const MOST_ROUNDS = 5
const MOST_REVIEWERS = 4

type Work = Cast & { prompt?: string }

export const trimmed = (text: string | undefined): string | undefined => text?.trim() || undefined
export const commandCheck = (run: string): CommandCheck => ({ kind: 'command', run, expect: 'success' })

/** The sections that a prompt can show: `plan` only after a plan stage. */
export const available = (context: ContextItem[], planned: boolean): ContextItem[] =>
  context.filter((item) => planned || item !== 'plan')

const cast = ({ agent, model }: Cast): Cast => ({ agent: trimmed(agent), model: trimmed(model) })
const planned = (scope: Scope): boolean => scope.earlier.includes('plan')

export function readWork(scope: Scope, path: KeyPath, edits: boolean, work: Work = {}): Work {
  const ours = edits ? implementPrompt(planned(scope)) : planPrompt()
  return { ...cast(work), prompt: readPrompt(scope, [...path, 'prompt'], 'worker', work.prompt, ours) }
}

export function readFixer(scope: Scope, path: KeyPath, fix: StageDocument['fix'] = {}): Fixer {
  const ours = fixPrompt(available(ALL_CONTEXT, planned(scope)))
  const prompt = readPrompt(scope, [...path, 'prompt'], 'fixer', fix.prompt, ours)
  return { ...cast(fix), prompt, reask: fix.reask ?? 'same_session' }
}

export function readRounds(
  problems: Problems,
  path: KeyPath,
  { max_rounds = 3, on_limit = 'ask' }: Pick<StageDocument, 'max_rounds' | 'on_limit'> = {},
): Pick<Stage, 'maxRounds' | 'onLimit'> {
  if (max_rounds > MOST_ROUNDS) {
    problems.warn(
      [...path, 'max_rounds'],
      `is ${max_rounds}, and becomes ${MOST_ROUNDS}, the most that a file may set.`,
    )
  }
  return { maxRounds: Math.min(max_rounds, MOST_ROUNDS), onLimit: on_limit }
}

/** Paths start at the repository's root, and a folder stands for all that is in it, so that neither form matches nothing. */
export function readGlobs(problems: Problems, path: KeyPath, globs: string[]): string[] {
  return globs.map((glob, i) => {
    if (glob.startsWith('!'))
      problems.error([...path, i], 'starts with !, but a glob cannot be an exception to the others.')
    return glob
      .trim()
      .replace(/\/$/, '/**')
      .replace(/^\.?\//, '')
  })
}

export function readCondition(problems: Problems, owner: KeyPath, when: Condition | undefined): Condition | undefined {
  if (!when) return undefined
  const path = [...owner, 'when']
  if (!when.changed && !when.run) problems.error(path, 'needs changed or run.')
  if (when.changed?.length === 0) problems.error([...path, 'changed'], 'is empty, so it would never hold.')
  return { changed: when.changed && readGlobs(problems, [...path, 'changed'], when.changed), run: when.run }
}

function warnOfInertKeys(problems: Problems, path: KeyPath, { reviewers }: ReviewCheck, typed: ReviewDocument): void {
  if (typed.context?.length === 0)
    problems.warn([...path, 'context'], 'is empty, so reviewers are shown neither task nor diff.')
  if (!reviewers.every(({ prompt }) => prompt)) return
  if (typed.context) problems.warn([...path, 'context'], 'has no effect, as every reviewer has a prompt of its own.')
  reviewers.forEach(({ focus, prompt = '' }, i) => {
    if (!focus || placeholdersIn(prompt).some(({ name }) => name === 'focus')) return
    problems.warn([...path, 'reviewers', i, 'focus'], "has no effect, as this reviewer's prompt lacks {{focus}}.")
  })
}

export function readReview(scope: Scope, path: KeyPath, review: ReviewDocument = {}): ReviewCheck {
  const { problems } = scope
  const { reviewers: panel = [{}], quorum, reask = 'same_session', context = ALL_CONTEXT } = review
  if (panel.length === 0 || panel.length > MOST_REVIEWERS) {
    problems.error([...path, 'reviewers'], `must list 1 to ${MOST_REVIEWERS} reviewers, not ${panel.length}.`)
  } else if (quorum && quorum > panel.length) {
    problems.error([...path, 'quorum'], `is ${quorum}, but the panel has only ${count(panel.length, 'reviewer')}.`)
  } else if (quorum && quorum < panel.length / 2) {
    problems.warn([...path, 'quorum'], 'has no effect, as half of the reviewers must always give a verdict.')
  }
  const sections = [...new Set(context)]
  const ours = reviewPrompt(available(sections, planned(scope)))
  const reviewers = panel.slice(0, MOST_REVIEWERS).map((reviewer, i) => ({
    ...cast(reviewer),
    focus: trimmed(reviewer.focus),
    prompt: readPrompt(scope, [...path, 'reviewers', i, 'prompt'], 'reviewer', reviewer.prompt, ours),
    when: readCondition(problems, [...path, 'reviewers', i], reviewer.when),
  }))
  const check: ReviewCheck = { kind: 'review', reviewers, quorum, reask, context: sections }
  warnOfInertKeys(problems, path, check, review)
  return check
}
