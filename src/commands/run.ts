import { Command, Option } from 'clipanion'
import { StartingCommand } from './support/starting.ts'

export default class RunCommand extends StartingCommand {
  static override paths = [['run']]
  static override usage = Command.Usage({
    category: 'Runs',
    description: 'Give a task to your agents, and drive it until it is approved',
    details: 'Nothing is committed. Exits 0 when approved, 1 when it ends otherwise, and 3 when it needs you.',
    examples: [
      ['Implement, review and fix', '$0 run "fix the login bug"'],
      ['Plan first, with Codex', '$0 run --file task.md --workflow plan-review-loop --agent codex'],
      ['Beside other work, in the background', '$0 run "upgrade the parser" --worktree --detach'],
    ],
  })

  task = Option.String({ required: false })

  async perform(): Promise<number> {
    const repo = await this.repository()
    return this.start(repo, await this.request(repo, this.task))
  }
}
