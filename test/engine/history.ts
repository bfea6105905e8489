// One random history of a run: a stand-in for the driver, the agents, the working directory and the person.
import { Refusal } from '../../src/engine/refusal.ts'
import { advance } from '../../src/engine/run/advance.ts'
import { createRun } from '../../src/engine/run/create.ts'
import { runningSteps, wanted } from '../../src/engine/run/steps.ts'
import { Witness } from './witness.ts'

const FAULTS = ['overflow', 'leak', 'race', 'crash']
const WILLING = ['approve', 'retry', 'extend', 'allow', 'keep']

export class History {
  disk = { tree: 'base', branch: 'main' }
  trees = 0
  /** Results that were on their way when their step was cut short. */
  strays = []
  events = []
  /** How often things go wrong, in percent. At 0 everyone cooperates. */
  trouble

  constructor(d, spec) {
    this.d = d
    this.trouble = d.pick([5, 15, 35])
    if (spec.reviewOnly) this.edit()
    const fixes = !spec.reviewOnly || d.chance(50)
    this.run = createRun({ id: 'random-2345', spec, base: 'base', ...this.disk, fixes, at: 0 })
    this.witness = new Witness(this.run)
    this.record({ type: 'driver_started', driver: 'first' })
  }

  goesWrong = (share = 1) => this.d.chance(Math.ceil(this.trouble * share))

  edit() {
    this.disk.tree = this.trees > 0 && this.goesWrong(0.5) ? `t${this.d.int(1, this.trees)}` : `t${++this.trees}`
  }

  record(event) {
    const before = this.run
    this.run = advance(before, { ...event, at: this.events.length * 1000 })
    this.events.push(event)
    this.witness.see(before, event, this.run)
  }

  /** A person may type what does not fit, and is then refused. */
  attempt(event) {
    try {
      this.record(event)
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
    }
  }

  review() {
    const { pick, some } = this.d
    if (this.goesWrong(0.7)) return { prose: '', unreadable: 'it has no verdict' }
    const report = (fault) => ({
      severity: pick(['critical', 'high', 'medium', 'low']),
      file: fault,
      description: fault,
    })
    const verdict = this.goesWrong(1.5) ? 'request_changes' : 'approve'
    const least = verdict === 'request_changes' || this.goesWrong() ? 1 : 0
    return {
      prose: '',
      review: { verdict, reports: [...new Set(some(least, 2 * least, () => pick(FAULTS)))].map(report) },
    }
  }

  work(step) {
    const { edits } = this.run.spec.workflow.stages.find(({ id }) => id === step.stage)
    if (edits && !this.goesWrong()) this.edit()
    const responses = this.run.findings.map(({ id }) => ({ id, disputed: this.goesWrong(), reason: 'Because' }))
    const prose = this.goesWrong() ? 'The same' : `Reply ${this.events.length}`
    return { prose, responses, question: this.goesWrong(0.4) ? 'Which?' : undefined }
  }

  resultOf(step) {
    const { pick, chance } = this.d
    if (this.goesWrong(0.3)) return { kind: 'failure', failure: { kind: pick(['error', 'rate_limit']), message: 'No' } }
    switch (step.kind) {
      case 'work':
      case 'fix':
        return { kind: 'work', reply: this.work(step) }
      case 'review':
        return { kind: 'review', reply: this.review() }
      case 'command': {
        if (this.goesWrong(0.4)) this.edit()
        const right = this.witness.commandOf(step).expect === 'failure' ? 1 : 0
        return { kind: 'command', code: this.goesWrong() ? pick([1 - right, 127, null]) : right, output: '' }
      }
      case 'protect':
        return { kind: 'protect', changed: this.goesWrong() ? ['test/a.js'] : [] }
      case 'condition':
        return { kind: 'condition', holds: chance(70) }
      case 'restore':
        this.disk.tree = step.to
    }
    return { kind: 'done' }
  }

  endOf(step) {
    const result = this.resultOf(step)
    const looks = ['work', 'fix', 'review', 'command', 'look', 'restore', 'seal'].includes(step.kind)
    const threw = result.kind === 'failure' && (!('seat' in step) || this.d.chance(30))
    const changed = this.disk.tree === this.run.tree ? [] : ['a.js']
    const seen = looks && !threw ? { ...this.disk, changed } : undefined
    return { type: 'step_ended', step: step.id, turn: step.turn, result, seen, ms: 1000, usage: { cost: 0.1 } }
  }

  answer() {
    const { pick, int, chance } = this.d
    const [{ choices }] = this.run.questions
    const willing = choices.find((choice) => WILLING.includes(choice)) ?? 'The left one'
    const answer =
      this.trouble > 0 && chance(50) ? pick([...choices.filter((c) => c !== 'stop' || chance(20)), '?']) : willing
    const findings = answer === 'waive' && chance(40) ? [`F${int(1, 3)}`] : []
    this.attempt({ type: 'answered', answer, rounds: int(1, 2), note: 'Noted', agent: 'third', findings })
  }

  disturb() {
    const { pick, chance } = this.d
    const running = runningSteps(this.run)
    const step = pick([...running, undefined])
    const strand = () => step && step.kind !== 'restore' && this.strays.push(this.endOf(step))
    pick([
      () => this.edit(),
      () => chance(30) && Object.assign(this.disk, { branch: pick(['main', 'other', null]) }),
      () => {
        strand()
        this.run = JSON.parse(JSON.stringify(this.run))
        this.record({ type: 'driver_started', driver: `driver ${this.events.length}` })
      },
      () => {
        strand()
        this.attempt({ type: 'paused', now: true })
        if (this.run.partial) this.record({ type: 'partial_work_seen', tree: this.disk.tree })
      },
      () => this.attempt({ type: 'paused', now: false }),
      () => chance(15) && this.attempt({ type: 'stopped' }),
      () => this.attempt({ type: 'answered', question: 'q0-old', answer: 'approve' }),
      () => this.strays.length > 0 && this.deliverStray(),
      () =>
        step &&
        this.record({ type: 'permission_asked', step: step.id, turn: step.turn, request: { key: 'k', text: 'rm' } }),
    ])()
  }

  deliverStray() {
    const stray = this.strays.shift()
    if (!runningSteps(this.run).some(({ id, turn }) => id === stray.step && turn === stray.turn)) this.record(stray)
  }

  /** Does one thing that moves the run on. There always is one, or the run waits for nothing. */
  move() {
    const { run } = this
    const running = runningSteps(run)
    if (wanted(run).length > 0) {
      this.record({ type: 'steps_started' })
    } else if (running.length > 0 && (run.questions.length === 0 || this.d.chance(50))) {
      this.record(this.endOf(this.d.pick(running)))
    } else if (run.questions.length > 0) this.answer()
    else if (run.paused) this.record({ type: 'resumed' })
    else throw new Error('The run waits for nothing.')
  }

  play() {
    for (let moves = this.d.int(10, 70); moves > 0; moves--) {
      if (this.run.ending && !this.goesWrong()) return
      if (this.run.ending) this.record({ type: 'resumed', note: 'One more thing' })
      else if (this.goesWrong(0.6)) this.disturb()
      else this.move()
    }
    this.trouble = 0
    for (let moves = 0; !this.run.ending; moves++) {
      if (moves > 400) throw new Error('The run does not end, although everyone cooperates.')
      this.move()
    }
  }
}
