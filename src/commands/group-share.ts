import { Command, Option } from 'clipanion'
import { shareGroup } from '../driver/groups/manage.ts'
import { GroupCommand } from './support/group-command.ts'

export default class GroupShareCommand extends GroupCommand {
  static override paths = [['group', 'share']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: "Make a remote the group's home",
    details:
      "Pushes the group's notes, with every revision of its brief, to a remote's name, a URL or a path. The other members follow at their next sync.",
    examples: [['Share with everyone who can fetch origin', '$0 group share billing origin']],
  })

  remote = Option.String({ name: 'REMOTE' })

  async perform(): Promise<undefined> {
    const visit = await shareGroup(await this.repository(), this.group, this.remote)
    return this.reportChange(visit, `The home of ${visit.group.name} is now ${visit.group.remote}.`)
  }
}
