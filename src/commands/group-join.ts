import { Command, Option } from 'clipanion'
import { joinGroup } from '../driver/groups/manage.ts'
import { GroupCommand } from './support/group-command.ts'

export default class GroupJoinCommand extends GroupCommand {
  static override paths = [['group', 'join']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: 'Join a group that another repository or a remote has',
    examples: [
      ['From a checkout on this machine', '$0 group join billing --from ../api'],
      ['From the remote that it was shared to', '$0 group join billing --from git@example.com:team/api.git'],
    ],
  })

  from = Option.String('--from', { required: true, description: "A path, a URL or a remote's name" })

  async perform(): Promise<undefined> {
    const visit = await joinGroup(await this.repository(), this.group, this.from)
    return this.reportChange(visit, `Joined the group ${visit.group.name}.`)
  }
}
