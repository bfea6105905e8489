import commands from 'warpforge:commands'
import { Cli, type Command } from 'clipanion'
import { forgetInheritedRepository } from '../../git/command.ts'
import { openRepository } from '../../git/repository.ts'
import { describeError } from '../../views/error.ts'
import type { Context } from './command.ts'

const HELP = ['--help', '-h']
const VERSIONS = ['--version', '-v', '-V', 'version']

const usage = () => import('./usage.ts')

function print(text: string): number {
  process.stdout.write(`${text}\n`)
  return 0
}

/** Loads only the command that was typed. */
async function dispatch(args: string[]): Promise<number> {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args
  const words = own.filter((arg) => !arg.startsWith('-'))
  const [first = '', second] = words
  if (VERSIONS.includes(args[0] ?? '')) return print(VERSION)
  if (first === 'help') return print(await (await usage()).helpFor(words.slice(1)))

  const name = [`${first}-${second}`, first].find((one) => !first.includes('-') && Object.hasOwn(commands, one))
  const load = name && commands[name]
  if (!load || own.some((arg) => HELP.includes(arg))) {
    const { helpFor, unknownOption } = await usage()
    const help = await helpFor(words)
    const stray = !load && own.find((arg) => arg.startsWith('-') && !HELP.includes(arg))
    if (stray) throw unknownOption(stray, ['--help', '--version'], 'Name a command first. `warpforge` lists them.')
    return print(help)
  }

  // Git finds the repository while the command loads. One that needs none never hears of a failure, even of `cwd`.
  const here = (async () => openRepository(process.cwd()))()
  here.catch(() => {})
  const cli = Cli.from<Context>([(await load()).default], { binaryName: 'warpforge', enableColors: false })
  let command: Command<Context>
  try {
    command = cli.process(args, { here })
  } catch {
    throw (await usage()).explainSyntax(words, args)
  }
  return cli.run(command, { here })
}

export async function runCli(args: string[]): Promise<number> {
  forgetInheritedRepository()
  try {
    return await dispatch(args)
  } catch (error) {
    process.stderr.write(describeError(error))
    return 2
  }
}
