import { Command } from 'clipanion'
import { changeGroup } from '../driver/groups/manage.ts'
import { GroupCommand } from './support/group-command.ts'

export default class GroupDeleteCommand extends GroupCommand {
  static override paths = [['group', 'delete']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: 'Delete a group for all its members, and keep its runs',
    examples: [['Delete a group', '$0 group delete billing']],
  })

  async perform(): Promise<undefined> {
    const visit = await changeGroup(await this.repository(), this.group, { status: 'deleted' })
    return this.reportChange(visit, `Deleted ${visit.group.name}. Its runs are kept.`)
  }
}
