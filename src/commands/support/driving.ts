import { Option } from 'clipanion'
import type { Driving } from '../../driver/take.ts'
import { styleOf } from '../../views/style.ts'
import { ReportingCommand } from './command.ts'

/** A command that drives a run, in the foreground or not. */
export abstract class DrivingCommand extends ReportingCommand {
  wait = Option.Boolean('--wait', !process.env.CI, {
    description: 'Wait through questions; --no-wait exit with 3 at a question (the default when CI is set)',
  })
  detach = Option.Boolean('--detach', false, { description: 'Drive the run in the background' })

  async drive(driving: Driving): Promise<number> {
    const [{ detailsOf }, { detachedText, standingText }] = await Promise.all([
      import('../../state/run-details.ts'),
      import('../../views/run.ts'),
    ])
    let code = 0
    if (this.detach) await (await import('../../driver/take.ts')).detach(driving)
    else code = await (await import('./foreground.ts')).driveInForeground(driving, this.wait)
    const details = await detailsOf(driving.handle.repo, driving.handle.run)
    const text = this.detach && details.status === 'running' ? detachedText : standingText
    await this.report(details, async () => text(details, await styleOf(process.stdout)))
    return code
  }
}
