import { runCli } from './commands/support/cli.ts'

process.exitCode = await runCli(process.argv.slice(2))
