import { join, relative } from 'node:path'
import { Command, Option } from 'clipanion'
import { safe } from '../views/safe.ts'
import { ReportingCommand } from './support/command.ts'

export default class WorkflowCopy extends ReportingCommand {
  static paths = [['workflow', 'copy']]
  static usage = Command.Usage({
    category: 'Workflows',
    description: 'Copy a built-in or global workflow into the project, to edit it',
    examples: [['Choose the reviewers of the default workflow', '$0 workflow copy review-loop']],
  })

  id = Option.String({ name: 'ID' })

  async perform(): Promise<undefined> {
    const { copyWorkflow } = await import('../state/workflows.ts')
    const repo = await this.repository()
    const file = await copyWorkflow(repo, this.id)
    const shown = relative('.', join(repo.root, file))
    return this.report({ id: this.id, file }, () =>
      safe(`Wrote ${shown}. After editing it, run \`warpforge workflow check\`.`),
    )
  }
}
