import { Command } from 'clipanion'
import { changeGroup } from '../driver/groups/manage.ts'
import { GroupCommand } from './support/group-command.ts'

export default class GroupReopenCommand extends GroupCommand {
  static override paths = [['group', 'reopen']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: 'Open an archived group again',
    examples: [['Reopen a group', '$0 group reopen billing']],
  })

  async perform(): Promise<undefined> {
    const visit = await changeGroup(await this.repository(), this.group, { status: 'open' })
    return this.reportChange(visit, `Reopened ${visit.group.name}.`)
  }
}
