import { Command, Option } from 'clipanion'
import { diffFiles, patchBetween } from '../git/diff.ts'
import { pickRun } from '../state/run-list.ts'
import { loadRun } from '../state/run-store.ts'
import { ReportingCommand } from './support/command.ts'
import { pour } from './support/terminal/pager.ts'

export default class DiffCommand extends ReportingCommand {
  static override paths = [['diff']]
  static override usage = Command.Usage({
    category: 'Results',
    description: "Show a run's change, from its base to its latest snapshot",
    details: 'On a terminal it is in colour, in the pager that git uses. Elsewhere it is a patch for `git apply`.',
    examples: [
      ['The latest run', '$0 diff'],
      ['As a patch', '$0 diff fix-login > login.patch'],
    ],
  })

  run = Option.String({ required: false })

  async perform(): Promise<undefined> {
    const repo = await this.repository()
    const { run } = await loadRun(repo, await pickRun(repo, this.run))
    const { id, base, tree } = run
    if (this.json) return this.report({ id, base, tree, files: await diffFiles(repo, base, tree) }, () => '')
    if (process.stdout.isTTY) await (await import('./support/terminal/paged-diff.ts')).pageDiff(repo, run)
    else await pour([await patchBetween(repo, base, tree)])
  }
}
