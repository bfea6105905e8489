import { Command, Option } from 'clipanion'
import { Refusal } from '../engine/refusal.ts'
import { count } from '../engine/text.ts'
import { workingFiles } from '../state/project-files.ts'
import { findWorkflow, findWorkflows } from '../state/workflow-files.ts'
import { safe } from '../views/safe.ts'
import { describeChecked } from '../views/workflow-list.ts'
import { ReportingCommand } from './support/command.ts'
import { summarize } from './support/workflows.ts'

export default class WorkflowCheck extends ReportingCommand {
  static paths = [['workflow', 'check']]
  static usage = Command.Usage({
    category: 'Workflows',
    description: 'Find the errors in workflows and in the configuration, without running anything',
    details: 'Exits with 2 if there is an error. Warnings alone leave the exit code at 0.',
    examples: [
      ['Check every workflow', '$0 workflow check'],
      ['Check one', '$0 workflow check review-loop'],
    ],
  })

  id = Option.String({ name: 'ID', required: false })

  async perform(): Promise<undefined> {
    const { loadSettings } = await import('../state/settings.ts')
    const { loadWorkflow } = await import('../state/workflows.ts')
    const files = workingFiles(await this.repository())
    const { commands, warnings } = await loadSettings(files)
    for (const warning of warnings) this.tell(safe(`warning: ${warning}`))
    const found = this.id === undefined ? await findWorkflows(files) : [await findWorkflow(files, this.id)]
    const workflows = (await Promise.all(found.map((one) => loadWorkflow(one, commands)))).map(summarize)
    await this.report(workflows, () => workflows.map(describeChecked).join('\n'))
    const invalid = workflows.filter(({ error }) => error).length
    if (invalid > 0)
      throw new Refusal(`Found ${count(invalid, 'invalid workflow')}.`, 'Mend the lines named above, and check again.')
  }
}
