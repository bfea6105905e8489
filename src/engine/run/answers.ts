// A person's answer: whether it fits the open question, and what it does.
import { type Finding, isBlocking } from '../findings/finding.ts'
import { Refusal } from '../refusal.ts'
import { didYouMean } from '../suggest.ts'
import { extendBudget } from './budget.ts'
import { blockingIn, finish, found, panelId, stageOf, stateOf, tell } from './draft.ts'
import type { Answer } from './events.ts'
import { answerFailure } from './failures.ts'
import type { Question, Run } from './run.ts'
import { recast } from './seating.ts'

export function openQuestion(run: Run): Question {
  const [question] = run.questions
  if (!question)
    throw new Refusal(`Run ${run.id} has no open question.`, `See where it stands: warpforge show ${run.id}`)
  return question
}

/** The choice that an answer makes. */
function check(run: Run, question: Question, given: Answer): string {
  const { choices, id } = question
  const choice = given.answer.trim().toLowerCase()
  const refuse = (message: string, rest: string): never => {
    throw new Refusal(message, `Answer with: warpforge answer ${run.id} ${rest}`)
  }
  if (given.question && given.question !== id) {
    throw new Refusal(
      `The answer is for question ${given.question}, and the open one is ${id}.`,
      `Read it with \`warpforge show ${run.id}\`, then answer with \`question: ${id}\`.`,
    )
  }
  if (!choice) refuse('The answer is empty.', choices.join('|') || 'TEXT')
  if (choices.length > 0 && !choices.includes(choice)) {
    refuse(`"${given.answer}" is not one of ${choices.join(', ')}.${didYouMean(choice, choices)}`, choices.join('|'))
  }
  if (question.kind === 'input') return ''
  if (choice === 'extend' && ![1, 2, 3, 4, 5].includes(given.rounds ?? 1)) {
    refuse('Extend grants a whole number of rounds, from 1 to 5.', 'extend --rounds 2')
  }
  if (choice === 'switch' && !given.agent) refuse('Switch needs the agent to switch to.', 'switch --agent ID')
  if (choice === 'waive' && !given.note?.trim()) refuse('A waiver needs its reason, as a note.', 'waive --note REASON')
  return choice
}

export function applyAnswer(run: Run, given: Answer): void {
  const question = openQuestion(run)
  const choice = check(run, question, given)
  const note = given.note?.trim() ? given.note : undefined
  run.questions.shift()
  run.answeredFrom = given.file ?? run.answeredFrom
  tell(run, { type: 'answer', id: question.id, answer: choice || given.answer, note })
  if (question.about === 'input') run.notes.push({ question: question.text, text: given.answer })
  if (note && choice !== 'waive') run.notes.push({ text: note })
  // A turn that waits for a permission is still under way, and its own snapshot follows.
  if (question.about !== 'permission') run.unseen = true
  if (choice === 'extend') run.paused = false

  if (choice === 'stop') finish(run, 'stopped', 'Stopped at a question.')
  else if (choice === 'finish' && 'reason' in question) finish(run, 'unapproved', question.reason)
  else act(run, question, choice, given)
}

function act(run: Run, question: Question, choice: string, given: Answer): void {
  if ('step' in question) {
    const step = found(
      run.steps.find(({ id }) => id === question.step),
      `step ${question.step}`,
    )
    if (question.about === 'input') Object.assign(step, { state: 'ready', answered: true })
    else if (question.about === 'step') answerFailure(run, step, choice, given.agent ?? '')
    else if (choice === 'allow_for_run') run.granted.push(question.request.key)
    else step.rulings = { ...step.rulings, [question.request.key]: choice === 'allow' }
  } else if ('stage' in question) {
    actOnStage(run, question, choice, given)
  } else if (question.about === 'budget') {
    extendBudget(run, given.rounds ?? 1)
  } else {
    run.branch = undefined
    run.restoreTo = choice === 'restore' ? run.tree : undefined
  }
}

function actOnStage(run: Run, question: Extract<Question, { stage: string }>, choice: string, given: Answer): void {
  const state = stateOf(run, question.stage)
  const check = question.about === 'rounds' ? (state.setback?.check ?? -1) : state.pass.results.length
  const open = blockingIn(run, panelId(question.stage, check))
  if (choice === 'waive') {
    waive(run, open, given)
    state.phase = 'checking'
  } else if (question.about === 'rounds') {
    // The pass after the next fix needs a round of its own.
    Object.assign(state, { phase: 'fixing', maxRounds: state.maxRounds + (given.rounds ?? 1) })
    for (const finding of open) finding.status = 'open'
  } else if (question.about === 'approval') {
    if (given.output?.trim() && !stageOf(run, question.stage).edits) state.output = given.output
    const detail = given.note?.trim() ? given.note : 'They gave no reason, so ask them for one if you cannot tell.'
    state.pass.results.push(
      choice === 'approve' ? { status: 'passed' } : { status: 'failed', headline: 'The person rejected it.', detail },
    )
  } else if (question.about === 'silent reviewers') {
    for (const seat of question.seats) {
      delete state.pass.ballots[seat]
      if (choice === 'switch') recast(run, seat, given.agent ?? '')
    }
    run.excused = run.excused.filter((seat) => !question.seats.includes(seat))
  } else {
    state.rewriters = []
  }
}

function waive(run: Run, open: Finding[], { findings = [], note }: Answer): void {
  const named = findings.map((typed) => {
    const finding = run.findings.find(({ id }) => id === typed.trim().toUpperCase())
    if (finding && isBlocking(finding)) return finding
    throw new Refusal(`${typed} is not an open finding.`, `The open ones are ${open.map(({ id }) => id).join(', ')}.`)
  })
  for (const finding of named.length > 0 ? named : open) Object.assign(finding, { status: 'waived', waiver: note })
}
