import { Command, Option } from 'clipanion'
import { changeGroup } from '../driver/groups/manage.ts'
import { GroupCommand } from './support/group-command.ts'

export default class GroupRenameCommand extends GroupCommand {
  static override paths = [['group', 'rename']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: 'Rename a group for all its members',
    examples: [['Rename a group', '$0 group rename billing invoices']],
  })

  name = Option.String({ name: 'NEW' })

  async perform(): Promise<undefined> {
    const visit = await changeGroup(await this.repository(), this.group, { name: this.name })
    return this.reportChange(visit, `Renamed ${this.group} to ${visit.group.name}.`)
  }
}
