import { Command, Option } from 'clipanion'
import { groupNames } from '../state/group-names.ts'
import { listRuns } from '../state/run-list.ts'
import { safe } from '../views/safe.ts'
import { ReportingCommand } from './support/command.ts'

export default class ListCommand extends ReportingCommand {
  static override paths = [['list']]
  static override usage = Command.Usage({ category: 'Results', description: 'List runs' })

  all = Option.Boolean('--all', false, { description: 'Every repository that you have run in' })

  async perform(): Promise<undefined> {
    const repo = await this.repository()
    const [{ runs }, groups] = await Promise.all([listRuns(repo), groupNames(repo)])
    const named = runs.map((run) => ({ ...run, group: (run.group && groups.get(run.group)?.name) ?? null }))
    return this.report(named, () =>
      safe(named.map(({ id, status, outcome, task }) => `${id}  ${outcome ?? status}  ${task}`).join('\n')),
    )
  }
}
