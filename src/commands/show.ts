import { Command, Option } from 'clipanion'
import { stepRecords } from '../engine/run/step-records.ts'
import { driverOf } from '../state/driver-lock.ts'
import { hasFolder, isFolderBehind } from '../state/places.ts'
import { detailsOf } from '../state/run-details.ts'
import { pickRun } from '../state/run-list.ts'
import { loadRun, readJournal } from '../state/run-store.ts'
import { runText } from '../views/run.ts'
import { styleOf } from '../views/style.ts'
import { ReportingCommand } from './support/command.ts'

export default class ShowCommand extends ReportingCommand {
  static override paths = [['show']]
  static override usage = Command.Usage({
    category: 'Results',
    description: "Show a run's timeline, findings and open question",
    examples: [
      ['The latest run', '$0 show'],
      ['For a script', '$0 show fix-login --json'],
    ],
  })

  run = Option.String({ required: false })

  async perform(): Promise<undefined> {
    const repo = await this.repository()
    const stored = await loadRun(repo, await pickRun(repo, this.run))
    const { run } = stored
    if (!hasFolder(repo, run) || (!driverOf(repo, run.id) && isFolderBehind(repo, run))) {
      // A read-only checkout can still be shown.
      await (await import('../state/run-folder.ts')).writeFolder(repo, stored).catch(() => {})
    }
    const [details, journal] = await Promise.all([detailsOf(repo, run), readJournal(repo, stored)])
    return this.report({ ...details, steps: stepRecords(journal) }, async () =>
      runText(details, journal, await styleOf(process.stdout)),
    )
  }
}
