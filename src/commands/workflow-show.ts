import { Command, Option } from 'clipanion'
import { workingFiles } from '../state/project-files.ts'
import { findWorkflow } from '../state/workflow-files.ts'
import { safe } from '../views/safe.ts'
import { drawMermaid, drawWorkflow } from '../views/workflow.ts'
import { ReportingCommand } from './support/command.ts'
import { summarize } from './support/workflows.ts'

export default class WorkflowShow extends ReportingCommand {
  static paths = [['workflow', 'show']]
  static usage = Command.Usage({
    category: 'Workflows',
    description: "Draw a workflow's stages and checks, as they would run here",
    examples: [
      ['In the terminal', '$0 workflow show thorough'],
      ['For a README or a pull request', '$0 workflow show thorough --mermaid'],
    ],
  })

  id = Option.String({ name: 'ID' })
  mermaid = Option.Boolean('--mermaid', false, { description: 'Print the graph as a Mermaid flowchart' })

  async perform(): Promise<undefined> {
    const { loadSettings } = await import('../state/settings.ts')
    const { loadWorkflow, requireValid } = await import('../state/workflows.ts')
    const files = workingFiles(await this.repository())
    const { commands } = await loadSettings(files)
    const loaded = await loadWorkflow(await findWorkflow(files, this.id), commands)
    const { workflow, lacksTest } = requireValid(loaded)
    for (const warning of loaded.warnings) this.tell(safe(`warning: ${warning}`))
    if (lacksTest) this.tell('warning: It cannot run here until the configuration has a line such as `test: npm test`.')
    const mermaid = drawMermaid(workflow)
    const origin = loaded.source === 'built-in' ? loaded.source : loaded.file
    return this.report({ ...workflow, ...summarize(loaded), mermaid }, () =>
      safe(this.mermaid ? mermaid : drawWorkflow(workflow, origin)),
    )
  }
}
