import { enterResponses } from '../findings/ledger.ts'
import type { ReviewReply } from '../replies/verdict.ts'
import type { WorkReply } from '../replies/work.ts'
import { getStuck } from './checks.ts'
import { ask, blockingIn, dropSteps, newPass, notice, panelId, stageOf, stateOf } from './draft.ts'
import type { AgentStep, Ballot, Run } from './run.ts'

function rememberTurn(run: Run, step: AgentStep): void {
  const session = run.sessions[step.seat]
  if (session) Object.assign(session, { tree: run.tree, notes: step.notes })
  Object.assign(step, { interrupted: false, handedOver: false, rateLimits: 0 })
}

export function endWork(run: Run, step: AgentStep, { prose, question, responses }: WorkReply): void {
  rememberTurn(run, step)
  if (question) {
    ask(run, { about: 'input', step: step.id }, question, [])
    return
  }
  dropSteps(run, (other) => other === step)
  const stage = stageOf(run, step.stage)
  const state = stateOf(run, step.stage)
  const { setback, pass } = state
  const idleFix = setback?.check !== undefined && setback.tree === run.tree && (stage.edits || prose === state.output)
  // After a fix that changed nothing, only the check that failed is heard again.
  const results = idleFix && pass.tree === run.tree ? pass.results.slice(0, setback.check) : []
  Object.assign(state, {
    phase: 'checking',
    output: prose,
    idleFix,
    rewriters: [],
    pass: { ...newPass(run.tree), results },
  })
  if (step.kind === 'work') return

  enterResponses(blockingIn(run, panelId(stage.id, setback?.check ?? -1)), responses)
  if (idleFix) notice(run, 'The fix changed nothing, so the failed check gets one more hearing.')
  if (stage.edits && run.tree !== setback?.tree && run.tree !== run.base && state.failedTrees.includes(run.tree)) {
    if (setback) setback.tree = run.tree
    getStuck(run, stage, 'The last fix went back to a version that failed in an earlier round.')
  } else {
    state.round++
  }
}

export function castBallot(run: Run, step: AgentStep, ballot: Ballot): void {
  dropSteps(run, (other) => other === step)
  stateOf(run, step.stage).pass.ballots[step.seat] = ballot
  if ('abstained' in ballot) notice(run, `${step.who} abstains: ${ballot.abstained}.`)
}

export function endReview(run: Run, step: AgentStep, reply: ReviewReply): void {
  rememberTurn(run, step)
  if ('review' in reply) castBallot(run, step, { review: reply.review })
  else if (step.unreadable) castBallot(run, step, { abstained: `asked twice, and ${reply.unreadable}` })
  else Object.assign(step, { state: 'ready', unreadable: reply.unreadable })
}
