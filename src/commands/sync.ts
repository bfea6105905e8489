import { Command, Option } from 'clipanion'
import { syncAll } from '../driver/sync.ts'
import { describeError } from '../views/error.ts'
import { safe } from '../views/safe.ts'
import { ReportingCommand } from './support/command.ts'
import { warn } from './support/warnings.ts'

export default class SyncCommand extends ReportingCommand {
  static override paths = [['sync']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: 'Exchange verdicts with a remote, and each group with its home',
    details:
      'REMOTE chooses only where verdicts go. A group goes to its home and nowhere else. Nothing is pushed by force.',
    examples: [
      ['Verdicts go to origin', '$0 sync'],
      ['Verdicts go to another remote', '$0 sync upstream'],
    ],
  })

  remote = Option.String({ name: 'REMOTE', required: false })

  async perform(): Promise<number> {
    const results = await syncAll(await this.repository(), this.remote)
    for (const { error, warnings } of results) {
      warn(this, warnings)
      if (error) this.context.stderr.write(describeError(error))
    }
    const lines = results.map(({ kind, name, remote, error }) => {
      const outcome = remote
        ? `${error ? 'not synced' : 'in sync'} with ${remote}`
        : 'kept here, with no remote to sync'
      return `${kind === 'group' ? `Group ${name}` : 'Verdicts'}: ${outcome}`
    })
    const data = results.map((result) => ({ ...result, error: result.error?.message ?? null }))
    await this.report(data, () => safe(lines.join('\n')))
    return results.some(({ error }) => error) ? 2 : 0
  }
}
