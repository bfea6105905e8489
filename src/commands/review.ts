import { Command, Option } from 'clipanion'
import { StartingCommand } from './support/starting.ts'

const UNSTATED = 'Review this change. No task was given, so judge it by what it evidently sets out to do.'

export default class ReviewCommand extends StartingCommand {
  static override paths = [['review']]
  static override usage = Command.Usage({
    category: 'Runs',
    description: 'Judge a change that already exists',
    details:
      'Runs the checks and reviewers on your uncommitted work, or on a branch. It edits nothing unless you pass --fix.',
    examples: [
      ['Uncommitted work', '$0 review'],
      ['A branch, in CI', '$0 review --base origin/main --json'],
      ['Say what the change is for, and have it mended', '$0 review "cache the user lookup" --fix'],
    ],
  })

  task = Option.String({ required: false })
  base = Option.String('--base', {
    description: 'Judge everything since the merge base with this revision, by its workflow',
  })
  fix = Option.Boolean('--fix', false, { description: 'Have the fixer answer what fails' })

  async perform(): Promise<number> {
    const repo = await this.repository()
    const request = await this.request(repo, this.task, UNSTATED)
    return this.start(repo, { ...request, review: { base: this.base, fix: this.fix } })
  }
}
