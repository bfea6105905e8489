import { Command, Option } from 'clipanion'
import { pruneRuns } from '../driver/prune.ts'
import { durationMs } from '../engine/config/limits.ts'
import { Refusal } from '../engine/refusal.ts'
import { safe } from '../views/safe.ts'
import { ReportingCommand } from './support/command.ts'

export default class PruneCommand extends ReportingCommand {
  static override paths = [['prune']]
  static override usage = Command.Usage({
    category: 'Results',
    description: 'Remove old finished runs, with their folders and worktrees',
    details: 'A change that was not applied is never removed, and nor is a verdict.',
    examples: [
      ['See what would go', '$0 prune --dry-run'],
      ['Runs of more than a week ago', '$0 prune --older-than 7d'],
    ],
  })

  age = Option.String('--older-than', '30d', { description: 'Such as 12h or 2w, or 0 for all (default: 30d)' })
  dryRun = Option.Boolean('--dry-run', false, { description: 'Say what would be removed, and remove nothing' })

  async perform(): Promise<undefined> {
    const { age, dryRun } = this
    const ageMs = age === '0' ? 0 : durationMs(age)
    if (ageMs === undefined)
      throw new Refusal(`"${age}" is not an age.`, 'Give it with its unit, such as 12h, 30d or 2w.')
    const { removed, kept } = await pruneRuns(await this.repository(), ageMs, dryRun)
    const lines = [
      ...removed.map(
        ({ id, worktree }) => `${dryRun ? 'Would remove' : 'Removed'} ${id}${worktree ? ' and its worktree' : ''}.`,
      ),
      ...kept.map(({ id, reason }) => `Kept ${id}: ${reason.replace(/\.$/, '')}.`),
    ]
    return this.report(
      { dryRun, removed, kept },
      () => safe(lines.join('\n')) || `No finished run is older than ${age}.`,
    )
  }
}
