import { Command, Option } from 'clipanion'
import { resumeRun } from '../driver/operations.ts'
import { DrivingCommand } from './support/driving.ts'

export default class ResumeCommand extends DrivingCommand {
  static override paths = [['resume']]
  static override usage = Command.Usage({
    category: 'Runs',
    description: 'Go on with a run, or reopen a finished one with a note',
    examples: [
      ['After a pause, a question or a crash', '$0 resume'],
      ['Nearly right: change one thing', '$0 resume fix-login --note "Keep the old error message"'],
    ],
  })

  run = Option.String({ required: false })
  note = Option.String('--note', { description: 'Guidance for the next step' })

  async perform(): Promise<number> {
    return this.drive(await resumeRun(await this.repository(), this.run, this.note))
  }
}
