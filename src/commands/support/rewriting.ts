import type { Rewritten } from '../../engine/run/rewritten.ts'
import { rewrittenText } from '../../views/rewritten.ts'
import { ReportingCommand } from './command.ts'
import { warn } from './warnings.ts'

/** A command that changes the person's files, and names them. */
export abstract class RewritingCommand extends ReportingCommand {
  async reportOn(result: Rewritten): Promise<undefined> {
    await this.report(result, () => rewrittenText(result))
    warn(this, result.warnings)
  }
}
