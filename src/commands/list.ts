import { Command, Option } from 'clipanion'
import { overviewAsList } from '../engine/run/overview.ts'
import { overviewOf } from '../state/overview.ts'
import { overviewText } from '../views/overview.ts'
import { styleOf } from '../views/style.ts'
import { ReportingCommand } from './support/command.ts'

export default class ListCommand extends ReportingCommand {
  static override paths = [['list']]
  static override usage = Command.Usage({
    category: 'Results',
    description: 'List runs, with those that need you first',
    details: 'A finished run stays under "Needs review" until its change is committed, undone, forked or dismissed.',
    examples: [
      ['This repository', '$0 list'],
      ['One group, in every repository', '$0 list --all --group billing'],
    ],
  })

  all = Option.Boolean('--all', false, { description: 'Every repository that you have run in' })
  group = Option.String('--group', { description: 'Only the runs in this group' })

  async perform(): Promise<undefined> {
    const repos = this.all
      ? (await import('../state/repositories.ts')).allRepositories(await this.repository().catch(() => undefined))
      : [await this.repository()]
    const overview = await overviewOf(repos, this.group)
    return this.report(overviewAsList(overview), async () =>
      overviewText(overview, this.all, await styleOf(process.stdout)),
    )
  }
}
