import { Command, Option } from 'clipanion'
import { dismissRun } from '../driver/dismiss.ts'
import { RunChangingCommand } from './support/run-command.ts'

export default class DismissCommand extends RunChangingCommand {
  static override paths = [['dismiss']]
  static override usage = Command.Usage({
    category: 'Results',
    description: 'Take a finished run off "Needs review"',
    details: 'Its record, its worktree and your files stay as they are.',
    examples: [['A change that you will not commit', '$0 dismiss fix-login']],
  })

  run = Option.String({ required: false })

  async perform(): Promise<undefined> {
    const handle = await dismissRun(await this.repository(), this.run)
    return this.reportOn(handle, `Run ${handle.run.id} is dismissed. No file was changed.`)
  }
}
