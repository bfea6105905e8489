// The approval rule, said a second time: it judges by what agents, commands and people did, not by the engine's books.
import assert from 'node:assert/strict'
import { runningSteps } from '../../src/engine/run/steps.ts'
import { verdictOf } from '../../src/engine/run/verdict-of.ts'

const blocking = ({ verdict, reports }) =>
  reports.filter(({ severity }) => severity !== 'low' && (severity !== 'medium' || verdict === 'request_changes'))

export class Witness {
  /** The latest word on each check, seat and condition, by tree. */
  words = new Map()
  waived = new Set()
  /** How many fixes each stage may still have. */
  fixesLeft

  constructor({ spec }) {
    this.stages = spec.workflow.stages
    this.fixesLeft = Object.fromEntries(this.stages.map(({ id, maxRounds }) => [id, maxRounds - 1]))
  }

  stage = (id) => this.stages.find((stage) => stage.id === id)
  commandOf = ({ stage, command }) => this.stage(stage).checks.find(({ run }) => run === command)
  note = (tree, subject, word) => this.words.set(`${tree} ${subject}`, word)
  word = (tree, subject) => this.words.get(`${tree} ${subject}`)

  see(before, event, run) {
    if (event.type === 'step_ended') this.seeResult(before, event, run)
    if (event.type === 'answered') this.seeAnswer(before, event, run)
    if (event.type === 'resumed' && before.ending)
      for (const { id, maxRounds } of this.stages) this.fixesLeft[id] += maxRounds + 1
    this.seeFindings(before, run)
    const running = runningSteps(run)
    const editors = running.filter(({ kind, stage }) => ['work', 'fix'].includes(kind) && this.stage(stage).edits)
    assert(
      editors.length === 0 || running.every((step) => step === editors[0] || !step.stage),
      'An editor has company.',
    )
    assert(run.fixes || editors.length === 0, 'A review without --fix edits.')
    assert(!run.ending || run.steps.length + run.questions.length === 0, 'A finished run has work left.')
    for (const { round, maxRounds } of Object.values(run.stages))
      assert(round <= maxRounds, 'A round is past its limit.')
    if (run.ending?.outcome === 'approved' && !before.ending) this.judge(run)
  }

  seeResult(run, { step: id, turn, result, seen }, after) {
    const step = runningSteps(run).find((one) => one.id === id && one.turn === turn)
    if (!step) return
    const steady = seen?.tree === run.tree && (run.branch === undefined || run.branch === seen.branch)
    if (result.kind === 'condition' && !result.holds) this.note(run.tree, `${step.stage} skips ${step.key}`, true)
    if (result.kind === 'protect') this.note(run.tree, `${step.stage} protect`, result.changed.length === 0)
    if (result.kind === 'command' && steady) {
      const expected = this.commandOf(step).expect === 'failure' ? 1 : 0
      this.note(run.tree, `${step.stage} ${step.command}`, result.code === expected)
    }
    if (result.reply?.review && steady) this.note(run.tree, step.seat, result.reply.review)
    const onBranch = run.branch === undefined || run.branch === seen?.branch
    if (step.kind === 'fix' && result.kind === 'work' && !result.reply.question && onBranch) {
      assert(this.fixesLeft[step.stage] > 0, 'A fix was paid for past the limit.')
      // A fix that goes back to a failed tree asks at once, and spends no round.
      if (after.stages[step.stage].phase !== 'stuck') this.fixesLeft[step.stage]--
    }
  }

  seeAnswer(before, { answer, rounds, findings }, run) {
    const [{ about, stage }] = before.questions
    const check = before.stages[stage]?.pass.results.length
    if (about === 'approval') this.note(before.tree, `${stage} approval ${check}`, answer === 'approve')
    if (about === 'rounds' && answer === 'extend') this.fixesLeft[stage] += rounds
    const newly = run.findings.filter(({ id, status }) => status === 'waived' && !this.waived.has(id))
    if (answer !== 'waive') return
    assert(
      newly.every(({ id }) => findings.length === 0 || findings.includes(id)),
      'More was waived than was named.',
    )
    for (const { id, description } of newly) this.waived.add(id).add(description)
  }

  /** Only a later verdict of one who raised a finding closes it. */
  seeFindings(before, run) {
    for (const [index, { id, status, description, raisedBy }] of before.findings.entries()) {
      if (!['open', 'disputed'].includes(status) || !['fixed', 'advisory'].includes(run.findings[index].status))
        continue
      const reviews = raisedBy.flatMap((seat) => this.word(run.tree, seat) ?? [])
      const letsGo = (review) => blocking(review).every((report) => report.description !== description)
      assert(reviews.some(letsGo), `${id} was closed by nobody who raised it.`)
    }
  }

  panelPassed({ tree, ballots }, stage, check, index) {
    const seats = check.reviewers.map((_, place) => `${stage.id}/${index}.${place + 1}`)
    const due = seats.filter((seat) => !this.word(tree, `${stage.id} skips ${seat}`))
    const reviews = seats.filter((seat) => ballots[seat]?.review).flatMap((seat) => this.word(tree, seat) ?? [])
    const quorum = Math.min(due.length, Math.max(Math.ceil(due.length / 2), check.quorum ?? 0))
    const settled = reviews.flatMap(blocking).every(({ description }) => this.waived.has(description))
    return reviews.length === 0 && due.length === 0
      ? 'skipped'
      : reviews.length >= quorum && reviews.length > 0 && settled
  }

  passed(pass, stage, check, index) {
    const { tree } = pass
    const words = { command: check.run, protect: 'protect', approval: `approval ${index}` }
    const passed =
      check.kind === 'review'
        ? this.panelPassed(pass, stage, check, index)
        : this.word(tree, `${stage.id} ${words[check.kind]}`)
    return passed || (this.word(tree, `${stage.id} skips check ${index}`) && 'skipped')
  }

  judge(run) {
    const { tree, base, findings, stages } = run
    assert(tree !== base || !this.stages.some(({ edits }) => edits), 'No change is approved.')
    for (const { id, status } of findings) {
      assert(status !== 'open' && status !== 'disputed', `${id} is open.`)
      assert(status !== 'waived' || this.waived.has(id), `Nobody waived ${id}.`)
    }
    let judged = false
    for (const stage of this.stages) {
      const { phase, pass } = stages[stage.id]
      assert(phase === 'passed' || (phase === 'skipped' && stage.when), `${stage.id} is ${phase}.`)
      if (phase === 'skipped') continue
      for (const [index, check] of stage.checks.entries()) {
        const passed = this.passed(pass, stage, check, index)
        assert(passed, `Check ${index} of ${stage.id} did not pass on ${pass.tree}.`)
        judged ||= passed === true && check.kind !== 'protect' && pass.tree === tree
      }
    }
    assert(judged, 'No check passed on the final tree.')
    const verdict = verdictOf(run)
    assert.equal(verdict.waivers.length, findings.filter(({ id }) => this.waived.has(id)).length)
  }
}
