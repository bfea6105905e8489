import { Command } from 'clipanion'
import { readGroupBrief } from '../driver/groups/briefs.ts'
import { describeBriefs } from '../views/groups.ts'
import { GroupCommand } from './support/group-command.ts'
import { warn } from './support/warnings.ts'

export default class BriefShowCommand extends GroupCommand {
  static override paths = [['brief', 'show']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: "Show a group's brief, who wrote it and the work since",
    examples: [['Show the brief', '$0 brief show billing']],
  })

  async perform(): Promise<undefined> {
    const group = await readGroupBrief(await this.repository(), this.group)
    const [newest = { revision: null, author: null }, ...concurrent] = group.briefs
    warn(this, group.warnings)
    return this.report({ ...newest, concurrent }, () => describeBriefs(group))
  }
}
