import { Command, Option } from 'clipanion'
import { pauseRun } from '../driver/operations.ts'
import { runningSteps } from '../engine/run/steps.ts'
import { RunChangingCommand } from './support/run-command.ts'

export default class PauseCommand extends RunChangingCommand {
  static override paths = [['pause']]
  static override usage = Command.Usage({
    category: 'Runs',
    description: 'Pause a run when its current step ends',
    examples: [['Cancel the turn in flight; resume takes it up again', '$0 pause --now']],
  })

  run = Option.String({ required: false })
  now = Option.Boolean('--now', false, { description: 'Cancel the turn in flight' })

  async perform(): Promise<undefined> {
    const handle = await pauseRun(await this.repository(), this.run, this.now)
    const { id } = handle.run
    const state = runningSteps(handle.run).length > 0 ? 'pauses when its current step ends' : 'is paused'
    return this.reportOn(handle, `Run ${id} ${state}. Go on with: warpforge resume ${id}`)
  }
}
