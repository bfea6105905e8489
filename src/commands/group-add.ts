import { Command, Option } from 'clipanion'
import { addToGroup } from '../driver/groups/membership.ts'
import { openRun } from '../driver/operations.ts'
import { GroupCommand } from './support/group-command.ts'

export default class GroupAddCommand extends GroupCommand {
  static override paths = [['group', 'add']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: 'Put a run in a group, and take it out of any other',
    examples: [['Add a run', '$0 group add billing fix-login']],
  })

  run = Option.String()

  async perform(): Promise<undefined> {
    const handle = await openRun(await this.repository(), this.run)
    const { left, ...visit } = await addToGroup(handle, this.group)
    const former = left ? `, and no longer in ${left}` : ''
    return this.reportChange(visit, `Run ${handle.run.id} is in ${visit.group.name}${former}.`)
  }
}
