import { Command } from 'clipanion'
import { readGroupBrief } from '../driver/groups/briefs.ts'
import { describeGroup } from '../views/groups.ts'
import { GroupCommand } from './support/group-command.ts'
import { warn } from './support/warnings.ts'

export default class GroupShowCommand extends GroupCommand {
  static override paths = [['group', 'show']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: "Show a group's brief, and its runs in every repository",
    examples: [['Show a group', '$0 group show billing']],
  })

  async perform(): Promise<undefined> {
    const group = await readGroupBrief(await this.repository(), this.group)
    warn(this, group.warnings)
    return this.report(group, () => describeGroup(group))
  }
}
