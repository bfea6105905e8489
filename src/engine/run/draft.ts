// Small moves on the copy of a run that `advance` is working on.
import { type Finding, isBlocking } from '../findings/finding.ts'
import type { Stage } from '../workflow/model.ts'
import type { Happening } from './journal.ts'
import type { AgentStep, Outcome, Pass, QuestionKind, Run, StageState, Step, Task, Topic } from './run.ts'

export function found<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Error(`The run's record has no ${what}.`)
  return value
}

export const stageOf = (run: Run, id: string): Stage =>
  found(
    run.spec.workflow.stages.find((stage) => stage.id === id),
    `stage ${id}`,
  )

export const stateOf = (run: Run, id: string): StageState => found(run.stages[id], `stage ${id}`)

export const newPass = (tree: string): Pass => ({ tree, results: [], conditions: {}, ballots: {} })

export const isActive = ({ phase }: StageState): boolean => phase !== 'pending' && !isOver(phase)
export const isOver = (phase: StageState['phase']): boolean => phase === 'passed' || phase === 'skipped'

export const isAgentStep = (step: Step): step is AgentStep =>
  step.kind === 'work' || step.kind === 'fix' || step.kind === 'review'

export const editsFiles = (run: Run, step: Step): boolean =>
  (step.kind === 'work' || step.kind === 'fix') && stageOf(run, step.stage).edits

/** Steps that people care about have a number, a transcript and a place in the timeline. The rest are chores. */
export const isListed = ({ kind }: Task): boolean => ['work', 'fix', 'review', 'command', 'setup'].includes(kind)

export const belongsTo =
  (stage: string) =>
  (item: Step | Topic): boolean =>
    'stage' in item && item.stage === stage

/** When a waiting driver answers this question by itself, if it does. */
export const retryTime = (question: Topic): number | undefined =>
  question.about === 'step' ? question.retryAt : undefined

export const panelId = (stage: string, check: number): string => `${stage}/${check}`

export const blockingIn = (run: Run, panel: string): Finding[] =>
  run.findings.filter((finding) => finding.panel === panel && isBlocking(finding))

export function tell(run: Run, happening: Happening, tree?: string): void {
  run.news.push({ ...happening, at: run.updatedAt, tree })
}

export const notice = (run: Run, text: string, tree?: string): void => tell(run, { type: 'notice', text }, tree)

export function addStep(run: Run, task: Task): void {
  const name = task.kind === 'work' ? task.stage : task.kind === 'command' ? 'check' : task.kind
  const id = isListed(task) ? `${++run.counts.steps}-${name}` : `${name}-${++run.counts.chores}`
  run.steps.push({ ...task, id, who: '', state: 'ready', turn: 0, notes: 0 })
}

/** Takes steps out of the run with their questions. A result that still comes for one is dropped. */
export function dropSteps(run: Run, which: (step: Step) => boolean, end?: 'void' | 'interrupted'): void {
  const dropped = run.steps.filter(which)
  for (const step of dropped) {
    if (end && step.state === 'running' && isListed(step))
      tell(run, { type: 'step_ended', step: step.id, who: step.who, end, text: '' })
  }
  run.steps = run.steps.filter((step) => !dropped.includes(step))
  run.questions = run.questions.filter(
    (question) => !dropped.some(({ id }) => 'step' in question && question.step === id),
  )
}

const KINDS: Record<Topic['about'], QuestionKind> = {
  input: 'input',
  permission: 'permission',
  step: 'failure',
  'silent reviewers': 'failure',
  rewrites: 'failure',
  rounds: 'limit',
  budget: 'limit',
  approval: 'approval',
  tree: 'tree_changed',
}

export function ask(run: Run, topic: Topic, text: string, choices: string[]): void {
  const id = `q${++run.counts.questions}-${run.id.slice(-4)}`
  const kind = KINDS[topic.about]
  run.questions.push({ ...topic, id, kind, text, choices })
  tell(run, { type: 'question', id, kind, text })
}

export function finish(run: Run, outcome: Outcome, reason: string): void {
  run.partial ||= run.steps.some((step) => step.state === 'running' && editsFiles(run, step))
  dropSteps(run, () => true, 'interrupted')
  Object.assign(run, { questions: [], paused: false, restoreTo: undefined, ending: { outcome, reason } })
  tell(run, { type: 'finished', outcome, text: reason })
}
