import { Command } from 'clipanion'
import { briefLog } from '../driver/groups/briefs.ts'
import { describeBriefLog } from '../views/groups.ts'
import { GroupCommand } from './support/group-command.ts'
import { warn } from './support/warnings.ts'

export default class BriefLogCommand extends GroupCommand {
  static override paths = [['brief', 'log']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: "List every revision of a group's brief",
    examples: [
      ['Newest first, with * on the current ones', '$0 brief log billing'],
      ['With the full text of each', '$0 brief log billing --json'],
    ],
  })

  async perform(): Promise<undefined> {
    const { revisions, heads, warnings } = await briefLog(await this.repository(), this.group)
    warn(this, warnings)
    return this.report(revisions, () => describeBriefLog(revisions, heads))
  }
}
