import { type BaseContext, Command, Option } from 'clipanion'
import type { Repository } from '../../git/repository.ts'
import { describeError } from '../../views/error.ts'

export type Context = BaseContext & { here: Promise<Repository> }

export abstract class BaseCommand extends Command<Context> {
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
    return this.context.here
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
