import type { RunHandle } from '../../driver/run-handle.ts'
import { detailsOf } from '../../state/run-details.ts'
import { ReportingCommand } from './command.ts'

/** A command that changes one run, and says so in a line. */
export abstract class RunChangingCommand extends ReportingCommand {
  async reportOn({ repo, run }: RunHandle, text: string): Promise<undefined> {
    return this.report(await detailsOf(repo, run), () => text)
  }
}
