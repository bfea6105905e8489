import { Command, Option } from 'clipanion'
import { answerRun, openRun } from '../driver/operations.ts'
import { Refusal } from '../engine/refusal.ts'
import { describeError } from '../views/error.ts'
import { RunChangingCommand } from './support/run-command.ts'

export default class AnswerCommand extends RunChangingCommand {
  static override paths = [['answer']]
  static override usage = Command.Usage({
    category: 'Runs',
    description: "Answer a run's open question",
    details: 'RUN may be left out when one run is waiting. If no driver is alive, one is started in the background.',
    examples: [
      ["An agent's question", '$0 answer fix-login "Use Postgres"'],
      ['Two more rounds', '$0 answer fix-login extend --rounds 2 --note "Leave the parser alone"'],
      ['Waive one finding', '$0 answer fix-login waive --finding F2 --note "Accepted risk"'],
    ],
  })

  first = Option.String({ name: 'run' })
  second = Option.String({ name: 'answer', required: false })
  rounds = Option.String('--rounds', { description: 'With extend: 1 to 5' })
  note = Option.String('--note', { description: 'Guidance for the agents, or the reason for a waiver' })
  agent = Option.String('--agent', { description: 'With switch: the agent that takes over' })
  findings = Option.Array('--finding', { description: 'With waive: a finding to waive (default: all)' })

  async perform(): Promise<undefined> {
    const [run, answer] = this.second === undefined ? [undefined, this.first] : [this.first, this.second]
    const handle = await openRun(await this.repository(), run, {
      what: 'waiting',
      fits: ({ status }) => status === 'waiting',
    })
    const { id } = handle.run
    if (!run && id.startsWith(answer))
      throw new Refusal(`"${answer}" names the run, and no answer follows.`, `Type: warpforge answer ${id} ANSWER`)
    this.refuseStrayOptions(answer)
    const { note, agent } = this
    const findings = this.findings?.flatMap((ids) => ids.split(','))
    const rounds = this.rounds === undefined ? undefined : Number(this.rounds)
    const trouble = await answerRun(handle, { answer, rounds, note, agent, findings })
    if (trouble) this.tell(describeError(trouble).trimEnd())
    const outcome = handle.run.ending?.outcome
    const held = trouble || handle.run.paused ? `waits for \`warpforge resume ${id}\`` : 'goes on'
    const state = outcome ? `has finished (${outcome})` : held
    return this.reportOn(handle, `Answered. Run ${id} ${state}.`)
  }

  /** `retry --agent codex` would otherwise retry with the same agent, and say nothing. */
  private refuseStrayOptions(answer: string): void {
    const options = [
      ['--rounds', 'extend', this.rounds],
      ['--agent', 'switch', this.agent],
      ['--finding', 'waive', this.findings],
    ]
    for (const [option, choice, value] of options) {
      if (value !== undefined && answer.trim().toLowerCase() !== choice)
        throw new Refusal(`${option} goes only with the answer ${choice}.`, `Leave it out, or answer ${choice}.`)
    }
  }
}
