import commands from 'warpforge:commands'
import { Builtins, Cli } from 'clipanion'
import { forgetInheritedRepository } from '../../git/command.ts'
import { describeError } from '../../views/error.ts'

/** Loads only the command that was typed, or all of them for help and for a name that matches none. */
function load([first, second]: string[]) {
  const typed = [`${first}-${second}`, `${first}`].find((name) => Object.hasOwn(commands, name))
  return Promise.all(Object.entries(commands).flatMap(([name, file]) => (!typed || name === typed ? [file()] : [])))
}

export async function runCli(args: string[]): Promise<number> {
  forgetInheritedRepository()
  const cli = new Cli({ binaryName: 'warpforge', binaryLabel: 'Warpforge', binaryVersion: VERSION })
  cli.register(Builtins.HelpCommand)
  for (const { default: command } of await load(args)) cli.register(command)
  try {
    return await cli.run(cli.process(args))
  } catch (error) {
    process.stderr.write(describeError(error))
    return 2
  }
}
