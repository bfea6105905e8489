import { Command, Option } from 'clipanion'
import { isReadable, listGroups } from '../state/groups/read.ts'
import { describeGroupList, type GroupRow } from '../views/groups.ts'
import { ReportingCommand } from './support/command.ts'

export default class GroupListCommand extends ReportingCommand {
  static override paths = [['group', 'list']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: "List this repository's groups",
    examples: [['Archived ones too', '$0 group list --archived']],
  })

  archived = Option.Boolean('--archived', false, { description: 'Include archived groups' })

  async perform(): Promise<undefined> {
    const rows = (await listGroups(await this.repository()))
      .map(
        (group): GroupRow =>
          isReadable(group)
            ? { id: group.id, name: group.name, status: group.status, lastActivity: group.lastActivity }
            : { ...group, name: group.id, status: 'unreadable' },
      )
      .filter(({ status }) => status !== 'deleted' && (this.archived || status !== 'archived'))
      .sort((a, b) => (b.lastActivity ?? 0) - (a.lastActivity ?? 0))
    return this.report(rows, () => describeGroupList(rows))
  }
}
