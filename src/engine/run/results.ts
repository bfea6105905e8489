// What each step's result does to the run.
import { nameSome } from '../text.ts'
import type { PermissionRequest } from '../turn.ts'
import { describeVerdict } from '../verdict.ts'
import { endReview, endWork } from './agent-results.ts'
import { addTime, addUsage, noteUncounted } from './budget.ts'
import { commandPassed, endCommand } from './command-results.ts'
import { ask, dropSteps, editsFiles, finish, isAgentStep, isListed, stateOf, tell } from './draft.ts'
import type { Event, Result, Sighting } from './events.ts'
import { failStep } from './failures.ts'
import type { StepEnd } from './journal.ts'
import type { Run, Step } from './run.ts'
import { seatOf } from './seats.ts'
import { runningStep } from './steps.ts'
import { askAboutTree, look, switchedBranch } from './tree.ts'
import { verdictOf } from './verdict-of.ts'

type StepEnded = Extract<Event, { type: 'step_ended' }>

export function endStep(run: Run, event: StepEnded): void {
  const { result, seen } = event
  const step = runningStep(run, event)
  addUsage(run.usage, event.usage)
  if (!step) return
  if (result.kind !== 'failure' || result.failure.kind !== 'rate_limit') addTime(run, event.ms ?? 0)
  // A request that the agent has stopped waiting for needs no answer.
  run.questions = run.questions.filter((question) => question.about !== 'permission' || question.step !== step.id)
  step.state = 'blocked'

  const disturbed = seen && disturbs(run, step, seen)
  // What a planner or another reader found out is still of use; anything else is done again.
  const voided = disturbed && (editsFiles(run, step) || (step.kind !== 'work' && step.kind !== 'fix'))
  if (isListed(step)) tellEnd(run, step, event, voided ? 'void' : endOf(run, step, result))
  if (!voided) {
    if (isAgentStep(step) && 'reply' in result) noteUncounted(run, step, event.usage)
    if (seen && editsFiles(run, step)) run.tree = seen.tree
    applyResult(run, step, result, seen)
  } else if (editsFiles(run, step)) Object.assign(step, { state: 'ready', interrupted: true })
  else dropSteps(run, (other) => other === step)
  if (disturbed) askAboutTree(run, seen, isListed(step) ? `during step ${step.id}` : 'under the run')
}

function disturbs(run: Run, step: Step, seen: Sighting): boolean {
  if (step.kind === 'look') return false
  const mayWrite = editsFiles(run, step) || step.kind === 'command' || step.kind === 'setup'
  return switchedBranch(run, seen) || (seen.tree !== run.tree && !mayWrite)
}

function endOf(run: Run, step: Step, result: Result): StepEnd {
  if (result.kind === 'failure') return 'error'
  if (result.kind === 'work' && result.reply.question) return 'asked'
  if (result.kind === 'review' && 'unreadable' in result.reply) return 'unreadable'
  if (result.kind === 'command' && step.kind === 'command')
    return commandPassed(run, step.stage, result.code) ? 'passed' : 'failed'
  return 'done'
}

function tellEnd(run: Run, step: Step, { result, ms, usage, seen }: StepEnded, end: StepEnd): void {
  const reply = 'reply' in result ? result.reply : undefined
  const output = result.kind === 'command' && end === 'failed' ? result.output : ''
  const seat = isAgentStep(step) ? seatOf(run, step.seat) : undefined
  const facts = {
    text: result.kind === 'failure' ? result.failure.message : (reply?.prose ?? output),
    review: reply && 'review' in reply ? reply.review : undefined,
    session: seat && run.sessions[seat.id]?.id,
    model: reply && seat?.model,
  }
  tell(run, { type: 'step_ended', step: step.id, who: step.who, end, ms, usage, ...facts }, seen?.tree)
}

function applyResult(run: Run, step: Step, result: Result, seen: Sighting | undefined): void {
  if (result.kind === 'failure') failStep(run, step, result.failure)
  else if (result.kind === 'work' && isAgentStep(step)) endWork(run, step, result.reply)
  else if (result.kind === 'review' && isAgentStep(step)) endReview(run, step, result.reply)
  else {
    dropSteps(run, (other) => other === step)
    endChore(run, step, result, seen)
  }
}

function endChore(run: Run, step: Step, result: Result, seen: Sighting | undefined): void {
  if (step.kind === 'command' && result.kind === 'command') endCommand(run, step, result, seen)
  else if (step.kind === 'condition' && result.kind === 'condition') {
    stateOf(run, step.stage).pass.conditions[step.key] = result.holds
  } else if (step.kind === 'protect' && result.kind === 'protect') {
    const { pass, startTree } = stateOf(run, step.stage)
    const headline = `Protected files were changed: ${nameSome(result.changed)}.`
    const detail = `This stage may not change them. Put each back as \`git show ${startTree}:PATH\` prints it, and delete any that is new.`
    pass.results.push(result.changed.length > 0 ? { status: 'failed', headline, detail } : { status: 'passed' })
  } else if (step.kind === 'look' && seen) look(run, seen)
  else if (step.kind === 'restore') run.restoreTo = undefined
  // What the set-up leaves behind, such as a lock file, is no part of the change.
  else if (step.kind === 'setup' && seen)
    Object.assign(run, { needsSetup: false, base: run.base === run.tree ? seen.tree : run.base, tree: seen.tree })
  else if (step.kind === 'seal') finish(run, 'approved', describeVerdict(verdictOf(run)).join('\n'))
}

export function askPermission(run: Run, step: Step | undefined, request: PermissionRequest): void {
  if (!step || !isAgentStep(step)) return
  const text = `${step.who} asks for permission: ${request.text}`
  ask(run, { about: 'permission', step: step.id, request }, text, ['allow', 'allow_for_run', 'deny'])
}
