import { Command, Option } from 'clipanion'
import { diffFiles, patchBetween } from '../git/diff.ts'
import { pickRun } from '../state/run-list.ts'
import { loadRun } from '../state/run-store.ts'
import { safe } from '../views/safe.ts'
import { ReportingCommand } from './support/command.ts'

export default class DiffCommand extends ReportingCommand {
  static override paths = [['diff']]
  static override usage = Command.Usage({
    category: 'Results',
    description: "Show a run's change, from its base to its latest snapshot",
    examples: [
      ['The latest run', '$0 diff'],
      ['As a patch', '$0 diff fix-login > login.patch'],
    ],
  })

  run = Option.String({ required: false })

  async perform(): Promise<undefined> {
    const repo = await this.repository()
    const { id, base, tree } = (await loadRun(repo, await pickRun(repo, this.run))).run
    if (this.json) return this.report({ id, base, tree, files: await diffFiles(repo, base, tree) }, () => '')
    const patch = await patchBetween(repo, base, tree)
    this.context.stdout.write(process.stdout.isTTY ? safe(patch.toString()) : patch)
  }
}
