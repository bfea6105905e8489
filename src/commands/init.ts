import { join, relative } from 'node:path'
import { Command, Option } from 'clipanion'
import { paragraphs } from '../engine/text.ts'
import { workingFiles } from '../state/project-files.ts'
import { writeSchemas } from '../state/schemas.ts'
import { loadSettings } from '../state/settings.ts'
import { safe } from '../views/safe.ts'
import { agreeOn, describeProposal } from './init/dialogue.ts'
import { type Proposal, propose } from './init/proposal.ts'
import { describeWritten, writeProposal } from './init/write.ts'
import { ReportingCommand } from './support/command.ts'
import { canAsk } from './support/trust.ts'
import { warn } from './support/warnings.ts'

function advice({ installed, checks }: Proposal, trusted: boolean, hasDefault: boolean): string {
  const lacksAgent = installed.length === 0 && !hasDefault
  return [
    checks.length === 0 && 'With no checks, only reviewers judge a change. Add your tests under `checks`.',
    checks.length > 0 && !trusted && 'A run asks you to trust these commands; without a terminal, pass it --trust.',
    lacksAgent
      ? 'Next: install a coding agent. `warpforge doctor` says how.'
      : 'Next: warpforge run "fix the login bug"',
  ]
    .filter(Boolean)
    .join('\n')
}

export default class InitCommand extends ReportingCommand {
  static override paths = [['init']]
  static override usage = Command.Usage({
    category: 'Setup',
    description: "Find your agents and this project's checks, and write them down",
    details:
      'Writes .warpforge/workspace.yaml, unless there is a workspace file. With a second agent installed, it also ' +
      'writes a short review-loop workflow in which that one reviews. It runs nothing.',
    examples: [
      ['See the proposal, and accept or change it', '$0 init'],
      ['In a script', '$0 init --yes'],
    ],
  })

  yes = Option.Boolean('-y,--yes', false, { description: 'Accept the proposal and trust its commands, unasked' })

  async perform(): Promise<undefined> {
    const repo = await this.repository()
    const shown = (path: string): string => relative('.', join(repo.root, path))
    const loaded = await loadSettings(workingFiles(repo))
    const existing = loaded.workspaceFile
    warn(this, loaded.warnings)
    if (existing) {
      writeSchemas(join(repo.root, '.warpforge'))
      return this.report({ written: [], existing }, () => safe(`${shown(existing)} exists, and is left as it is.`))
    }

    const asks = !this.yes && !this.json && canAsk()
    const proposed = await propose(repo, loaded)
    const proposal = asks ? await agreeOn(proposed, 'No') : proposed
    if (!proposal) return this.report({ written: [] }, () => 'Nothing was written.')
    const trusted = asks || this.yes
    const written = writeProposal(repo, proposal, trusted)
    const { installed, agent = null, reviewer = null, checks } = proposal
    return this.report({ written, installed, agent, reviewer, checks, trusted }, () =>
      safe(
        paragraphs(
          !asks && describeProposal(proposal),
          describeWritten(written.map(shown)),
          advice(proposal, trusted, Boolean(loaded.settings.agent)),
        ),
      ),
    )
  }
}
