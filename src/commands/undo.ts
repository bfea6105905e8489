import { Command, Option } from 'clipanion'
import { undoRun } from '../driver/undo.ts'
import { RewritingCommand } from './support/rewriting.ts'

export default class UndoCommand extends RewritingCommand {
  static override paths = [['undo']]
  static override usage = Command.Usage({
    category: 'Results',
    description: "Take back a run's change, and keep your later edits",
    details: 'Run it again to reverse the last undo. On a conflict nothing is changed, and the files are named.',
    examples: [
      ['All of it', '$0 undo fix-login'],
      ['Only what came after the first step', '$0 undo fix-login --to 1-implement'],
    ],
  })

  run = Option.String({ required: false })
  step = Option.String('--to', { description: 'Go back to the end of this step, by id or number, or to `start`' })

  async perform(): Promise<undefined> {
    return this.reportOn(await undoRun(await this.repository(), this.run, this.step))
  }
}
