import { Option } from 'clipanion'
import { RunHandle } from '../driver/run-handle.ts'
import { takeRun } from '../driver/take.ts'
import { BaseCommand } from './support/command.ts'
import { driveInForeground } from './support/foreground.ts'

/** What a background driver runs. It has no usage, so help does not list it. */
export default class DriveCommand extends BaseCommand {
  static override paths = [['drive']]

  run = Option.String()

  async perform(): Promise<number> {
    return driveInForeground(await takeRun(await RunHandle.open(await this.repository(), this.run)), true)
  }
}
