import { Command, Option } from 'clipanion'
import { Refusal } from '../engine/refusal.ts'
import { didYouMean } from '../engine/suggest.ts'
import { SCRIPTS } from './completion/scripts.ts'
import { BaseCommand } from './support/command.ts'

export default class CompletionCommand extends BaseCommand {
  static override paths = [['completion']]
  static override usage = Command.Usage({
    category: 'Setup',
    description: 'Print the completion script for bash, zsh or fish',
    details: 'It completes commands, options, runs, steps, answers, workflows, agents and groups.',
    examples: [
      ['In ~/.bashrc', 'eval "$($0 completion bash)"'],
      ['In ~/.zshrc', 'eval "$($0 completion zsh)"'],
      ['In ~/.config/fish/config.fish', '$0 completion fish | source'],
    ],
  })

  shell = Option.String()

  async perform(): Promise<undefined> {
    const script = SCRIPTS.get(this.shell)
    const shells = [...SCRIPTS.keys()]
    if (!script) {
      const message = `There is no completion for "${this.shell}".${didYouMean(this.shell, shells)}`
      throw new Refusal(message, `Name one of ${shells.join(', ')}.`)
    }
    this.context.stdout.write(`${script}\n`)
  }
}
