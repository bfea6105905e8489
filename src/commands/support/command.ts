import { Command, Option } from 'clipanion'
import { openRepository, type Repository } from '../../git/repository.ts'
import { describeError } from '../../views/error.ts'

export abstract class BaseCommand extends Command {
  /** Does the command's work and gives its exit code. Whatever it throws is reported, with exit code 2. */
  abstract perform(): Promise<number | undefined>

  async execute(): Promise<number> {
    try {
      return (await this.perform()) ?? 0
    } catch (error) {
      this.context.stderr.write(describeError(error))
      return 2
    }
  }

  repository(): Promise<Repository> {
    return openRepository(process.cwd())
  }

  /** Progress and warnings, which stay out of the result. */
  tell(text: string): void {
    this.context.stderr.write(`${text}\n`)
  }
}

export abstract class ReportingCommand extends BaseCommand {
  json = Option.Boolean('--json', false, { description: 'Print the result as JSON' })

  async report(data: unknown, text: () => string | Promise<string>): Promise<undefined> {
    this.context.stdout.write(`${this.json ? JSON.stringify(data, null, 2) : await text()}\n`)
  }
}
