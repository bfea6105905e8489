// One pass through a stage's checks, and what follows when one fails.
import { count, firstBytes, oneLine, paragraphs } from '../text.ts'
import type { Check, Condition, Stage } from '../workflow/model.ts'
import { addStep, ask, belongsTo, blockingIn, finish, panelId, stateOf } from './draft.ts'
import { consultPanel } from './panel.ts'
import type { CheckResult, Run, Setback, StageState } from './run.ts'

const NOTHING_TO_REVIEW =
  'There is no change to review. To judge commits, --base has to name a branch or commit from before them.'

/** A `protect` rule limits a stage, and says nothing of whether its work is right. */
export const isJudge = ({ kind }: Check): boolean => kind !== 'protect'

/** Why an agent changed nothing, for a person who was not watching. */
function lastWords({ output }: StageState): string {
  const words = oneLine(output)
  const start = firstBytes(words, 500)
  return words && `\nThe agent said: ${start}${start === words ? '' : '…'}`
}

/** Undefined until a step has found out. */
export function conditionHolds(run: Run, stage: Stage, key: string, when?: Condition): boolean | undefined {
  if (!when) return true
  const holds = stateOf(run, stage.id).pass.conditions[key]
  const asked = run.steps.some((step) => step.kind === 'condition' && step.stage === stage.id)
  if (holds === undefined && !asked) addStep(run, { kind: 'condition', stage: stage.id, key, when })
  return holds
}

export function runChecks(run: Run, stage: Stage): void {
  const state = stateOf(run, stage.id)
  const { results } = state.pass
  if (run.steps.some(belongsTo(stage.id))) return
  if (stage.edits && stage.checks.some(isJudge) && run.tree === run.base) {
    const untouched = run.spec.reviewOnly && state.round === 1
    finish(
      run,
      'no_change',
      untouched ? NOTHING_TO_REVIEW : `Nothing was changed, so nothing is approved.${lastWords(state)}`,
    )
    return
  }
  for (;;) {
    const last = results.at(-1)
    if (last?.status === 'failed') {
      results.pop()
      failRound(run, stage, { check: results.length, tree: run.tree, headline: last.headline, detail: last.detail })
      return
    }
    const check = stage.checks[results.length]
    if (!check) break
    const result = runCheck(run, stage, check, results.length)
    if (!result) return
    results.push(result)
  }
  Object.assign(state, { phase: 'passed', setback: undefined })
}

/** Gives the result if it is known by now, and else sets going what will find it. */
function runCheck(run: Run, stage: Stage, check: Check, index: number): CheckResult | undefined {
  // A panel that has open findings is heard on them, whatever has become of its condition.
  const owed = blockingIn(run, panelId(stage.id, index)).length > 0
  const holds = owed || conditionHolds(run, stage, `check ${index}`, check.when)
  if (!holds) return holds === false ? { status: 'skipped' } : undefined
  if (check.kind === 'review') return consultPanel(run, stage, check, index)
  if (check.kind === 'protect') addStep(run, { kind: 'protect', stage: stage.id, globs: check.globs })
  else if (check.kind === 'command') {
    const timeoutMs = check.timeoutMs ?? run.spec.settings.checkTimeoutMs
    addStep(run, { kind: 'command', stage: stage.id, command: check.run, timeoutMs })
  } else {
    const unchanged = stateOf(run, stage.id).idleFix ? ' (The last fix changed nothing.)' : ''
    ask(run, { about: 'approval', stage: stage.id }, check.question + unchanged, ['approve', 'reject'])
  }
  return undefined
}

function failRound(run: Run, stage: Stage, setback: Setback): void {
  const state = stateOf(run, stage.id)
  const again = state.idleFix && state.setback?.check === setback.check
  const index = setback.check ?? -1
  const kind = stage.checks[index]?.kind
  const disputed = blockingIn(run, panelId(stage.id, index)).filter(({ status }) => status === 'disputed')
  state.setback = setback
  if (!state.failedTrees.includes(run.tree)) state.failedTrees.push(run.tree)

  if (!run.fixes) {
    state.phase = 'stuck'
    finish(run, 'unapproved', setback.headline)
  } else if (again && kind !== 'approval') {
    const advice = 'If it failed before this run too, mend that and extend, or extend with a note that says to mend it.'
    const reason = `The last fix changed nothing. ${setback.headline}${lastWords(state)}`
    getStuck(run, stage, reason, kind === 'command' ? advice : undefined)
  } else if (disputed.length > 0) {
    getStuck(run, stage, `The fixer disputes ${disputed.map(({ id }) => id).join(', ')}, and the reviewer insists.`)
  } else if (state.round >= state.maxRounds) {
    getStuck(run, stage, `The limit of ${count(state.maxRounds, 'round')} is reached. ${setback.headline}`)
  } else {
    state.phase = 'fixing'
  }
}

/** The loop cannot go on by itself. */
export function getStuck(run: Run, stage: Stage, reason: string, advice?: string): void {
  const state = stateOf(run, stage.id)
  state.phase = 'stuck'
  if (stage.onLimit === 'finish') {
    finish(run, 'unapproved', reason)
    return
  }
  const waivable = blockingIn(run, panelId(stage.id, state.setback?.check ?? -1)).length > 0
  const choices = ['extend', ...(waivable ? ['waive'] : []), 'finish', 'stop']
  ask(run, { about: 'rounds', stage: stage.id, reason }, paragraphs(reason, advice), choices)
}
