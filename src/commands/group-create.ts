import { Command } from 'clipanion'
import { createGroup } from '../driver/groups/manage.ts'
import { safe } from '../views/safe.ts'
import { GroupCommand } from './support/group-command.ts'

export default class GroupCreateCommand extends GroupCommand {
  static override paths = [['group', 'create']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: 'Start a group, with this repository as its home',
    examples: [['Start a group', '$0 group create billing']],
  })

  async perform(): Promise<undefined> {
    const group = await createGroup(await this.repository(), this.group)
    return this.report({ ...group, status: 'open' }, () =>
      safe(`Created the group ${group.name}. Start a run in it with --group.`),
    )
  }
}
