import { Command, Option } from 'clipanion'
import { verifyCommit } from '../driver/verify.ts'
import { describeVerification } from '../views/verification.ts'
import { ReportingCommand } from './support/command.ts'
import { warn } from './support/warnings.ts'

export default class VerifyCommand extends ReportingCommand {
  static override paths = [['verify']]
  static override usage = Command.Usage({
    category: 'Results',
    description: "Say whether a commit's change was approved",
    details:
      "Exits 0 only when approved verdicts chain without a gap from the commit's tree back to an earlier commit's. Otherwise it exits 1 and says why.",
    examples: [
      ['The latest commit', '$0 verify'],
      ['A whole branch, in CI or a pre-push hook', '$0 verify HEAD --base origin/main'],
    ],
  })

  revision = Option.String({ name: 'REV', required: false })
  base = Option.String('--base', { description: 'Require approval of everything since the merge base with this' })

  async perform(): Promise<number> {
    const result = await verifyCommit(await this.repository(), this.revision ?? 'HEAD', this.base)
    warn(this, result.warnings)
    await this.report(result, () => describeVerification(result))
    return result.approved ? 0 : 1
  }
}
