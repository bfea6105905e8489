import { runCli } from './commands/support/cli.ts'
import { describeError } from './views/error.ts'

// A reader that has seen enough, such as `head`, is no error, and the exit code still tells the outcome.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return
  process.stderr.write(describeError(error))
  process.exitCode = 2
})
process.stderr.on('error', () => {})

// Node would exit 0, which means "approved", if it ran out of things to wait for in the middle of a command.
process.once('beforeExit', () => {
  if (process.exitCode !== undefined) return
  process.stderr.write(describeError('The command ended before its work was done.'))
  process.exitCode = 2
})

void runCli(process.argv.slice(2)).then((code) => {
  process.exitCode ??= code
})
