import { Command } from 'clipanion'
import { workingFiles } from '../state/project-files.ts'
import { findWorkflows } from '../state/workflow-files.ts'
import { listWorkflows } from '../views/workflow-list.ts'
import { ReportingCommand } from './support/command.ts'
import { summarize } from './support/workflows.ts'

export default class WorkflowList extends ReportingCommand {
  static paths = [['workflow', 'list']]
  static usage = Command.Usage({
    category: 'Workflows',
    description: "List the project's workflows, your own and the built-ins",
    examples: [['See what `run --workflow` can take', '$0 workflow list']],
  })

  async perform(): Promise<undefined> {
    const { loadWorkflow } = await import('../state/workflows.ts')
    const found = await findWorkflows(workingFiles(await this.repository()))
    // Without the configuration, so that a broken one does not hide the list. Any command stands for its checks.
    const loaded = await Promise.all(found.map((one) => loadWorkflow(one, { checks: ['checks'], test: 'test' })))
    const workflows = loaded.map(summarize)
    return this.report(workflows, () => listWorkflows(workflows))
  }
}
