import { Command, Option } from 'clipanion'
import { removeFromGroup } from '../driver/groups/membership.ts'
import { openRun } from '../driver/operations.ts'
import { safe } from '../views/safe.ts'
import { RunChangingCommand } from './support/run-command.ts'
import { warn } from './support/warnings.ts'

export default class GroupRemoveCommand extends RunChangingCommand {
  static override paths = [['group', 'remove']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: 'Take a run out of its group',
    examples: [['Remove a run', '$0 group remove fix-login']],
  })

  run = Option.String()

  async perform(): Promise<undefined> {
    const handle = await openRun(await this.repository(), this.run)
    const { group, warnings } = await removeFromGroup(handle)
    warn(this, warnings)
    return this.reportOn(handle, safe(`Run ${handle.run.id} is no longer in ${group.name}.`))
  }
}
