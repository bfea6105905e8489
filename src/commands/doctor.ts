import { Command, Option } from 'clipanion'
import { KNOWN_AGENTS } from '../agents/known.ts'
import { Refusal } from '../engine/refusal.ts'
import { describeCheckups } from '../views/doctor.ts'
import { styleOf } from '../views/style.ts'
import { ReportingCommand } from './support/command.ts'
import { warn } from './support/warnings.ts'

export default class DoctorCommand extends ReportingCommand {
  static override paths = [['doctor']]
  static override usage = Command.Usage({
    category: 'Setup',
    description: 'Start each agent, and report its login, models and modes',
    details:
      'Opens a session with every installed or configured agent. No prompt is sent, so it costs nothing, and a key that the provider rejects shows only in a run. Exits 1 if an agent is not ready.',
    examples: [
      ['Check every agent', '$0 doctor'],
      ['With every model, for a script', '$0 doctor --json'],
    ],
  })

  trust = Option.Boolean('--trust', false, { description: "Also start the agents that the repository's files define" })

  async perform(): Promise<number> {
    const { examineAgents } = await import('../driver/doctor.ts')
    const { loadSettings, loadUserSettings } = await import('../state/settings.ts')
    const { workingFiles } = await import('../state/project-files.ts')
    const repo = await this.repository().catch(() => undefined)
    const loaded = await (repo ? loadSettings(workingFiles(repo)) : loadUserSettings())
    warn(this, loaded.warnings)
    if (process.stderr.isTTY) this.tell('Starting each agent...')
    const checkups = await examineAgents(
      this.trust ? { ...loaded, untrusted: undefined } : loaded,
      repo?.root ?? process.cwd(),
    )
    if (checkups.length === 0) {
      const installs = KNOWN_AGENTS.flatMap(({ install }) => (install ? `\n  ${install}` : []))
      throw new Refusal('No coding agent was found on PATH.', `Install one:${installs.join('')}`)
    }
    await this.report(checkups, async () => describeCheckups(checkups, await styleOf(process.stdout)))
    return checkups.every(({ status }) => status === 'ready') ? 0 : 1
  }
}
