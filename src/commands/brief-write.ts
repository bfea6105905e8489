import { Command, Option } from 'clipanion'
import { writeGroupBrief } from '../driver/groups/briefs.ts'
import { GroupCommand } from './support/group-command.ts'
import { warn } from './support/warnings.ts'

export default class BriefWriteCommand extends GroupCommand {
  static override paths = [['brief', 'write']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: "Replace a group's brief",
    details:
      'A write replaces the whole brief: a slot that you leave out is cleared. A slot holds 2,000 characters, and the brief 8,000.',
    examples: [
      ['Write a brief', '$0 brief write billing --goal "Move invoices to cents" --next-step "Update the client"'],
    ],
  })

  goal = Option.String('--goal', { required: true, description: 'The aim of the work' })
  nextStep = Option.String('--next-step', { required: true, description: "The next worker's first action" })
  approach = Option.String('--approach', { description: 'An outline of the solution so far' })
  decisions = Option.String('--decisions', { description: 'What was settled, with reasons' })
  ruledOut = Option.String('--ruled-out', { description: 'Dead ends, with reasons' })
  corrections = Option.String('--corrections', { description: 'Objections that you raised' })

  async perform(): Promise<undefined> {
    const { goal, nextStep, approach, decisions, ruledOut, corrections } = this
    const slots = { goal, nextStep, approach, decisions, ruledOut, corrections }
    const { warnings, ...written } = await writeGroupBrief(await this.repository(), this.group, slots, {
      author: 'human',
    })
    warn(this, warnings)
    return this.report({ outcome: 'written', ...written }, () => `Wrote revision ${written.revision.slice(0, 12)}.`)
  }
}
