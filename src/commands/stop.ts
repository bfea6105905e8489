import { Command, Option } from 'clipanion'
import { stopRun } from '../driver/operations.ts'
import { RunChangingCommand } from './support/run-command.ts'

export default class StopCommand extends RunChangingCommand {
  static override paths = [['stop']]
  static override usage = Command.Usage({
    category: 'Runs',
    description: 'End a run and its agents, and leave its edits in place',
    examples: [['Stop the only unfinished run', '$0 stop']],
  })

  run = Option.String({ required: false })

  async perform(): Promise<undefined> {
    const handle = await stopRun(await this.repository(), this.run)
    const { id } = handle.run
    return this.reportOn(handle, `Run ${id} is stopped. To take back its edits: warpforge undo ${id}`)
  }
}
