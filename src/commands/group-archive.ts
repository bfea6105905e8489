import { Command } from 'clipanion'
import { changeGroup } from '../driver/groups/manage.ts'
import { GroupCommand } from './support/group-command.ts'

export default class GroupArchiveCommand extends GroupCommand {
  static override paths = [['group', 'archive']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: 'Hide a group, and close it to new runs',
    examples: [['Archive a group', '$0 group archive billing']],
  })

  async perform(): Promise<undefined> {
    const visit = await changeGroup(await this.repository(), this.group, { status: 'archived' })
    return this.reportChange(visit, `Archived ${visit.group.name}.`)
  }
}
