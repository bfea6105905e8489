import { enterResponses } from '../findings/ledger.ts'
import type { ReviewReply } from '../replies/verdict.ts'
import type { WorkReply } from '../replies/work.ts'
import { getStuck } from './checks.ts'
import { ask, blockingIn, dropSteps, newPass, notice, panelId, stageOf, stateOf } from './draft.ts'
import type { AgentStep, Ballot, Pass, Run } from './run.ts'

function rememberTurn(run: Run, step: AgentStep): void {
  const session = run.sessions[step.seat]
  if (session) Object.assign(session, { tree: run.tree, notes: step.notes })
  Object.assign(step, { interrupted: false, handedOver: false, rateLimits: 0 })
}

/** After a fix that changed nothing, only the check that failed is heard again. */
function reopened(pass: Pass, panel: string): Pass {
  const ballots = Object.entries(pass.ballots).filter(([seat]) => !seat.startsWith(`${panel}.`))
  return { ...pass, ballots: Object.fromEntries(ballots) }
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
  const panel = panelId(stage.id, setback?.check ?? -1)
  Object.assign(state, {
    phase: 'checking',
    output: prose,
    idleFix,
    rewriters: [],
    pass: idleFix && pass.tree === run.tree ? reopened(pass, panel) : newPass(run.tree),
  })
  if (step.kind === 'work') return

  enterResponses(blockingIn(run, panel), responses)
  if (idleFix) notice(run, 'The fix changed nothing, so the failed check gets one more hearing.')
  else if (stage.edits && setback?.tree === run.tree) notice(run, 'The fixer changed nothing for your note.')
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
