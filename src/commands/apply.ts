import { Command, Option } from 'clipanion'
import { applyRun } from '../driver/apply.ts'
import { RewritingCommand } from './support/rewriting.ts'

export default class ApplyCommand extends RewritingCommand {
  static override paths = [['apply']]
  static override usage = Command.Usage({
    category: 'Results',
    description: "Bring a run's change into your checkout, uncommitted",
    details: 'It is merged with your own edits. On a conflict nothing is changed, and the files are named.',
    examples: [['After a run with --worktree', '$0 apply fix-login']],
  })

  run = Option.String({ required: false })

  async perform(): Promise<undefined> {
    return this.reportOn(await applyRun(await this.repository(), this.run))
  }
}
