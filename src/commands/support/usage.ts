// Help, and what is said of a command line that does not parse. Only those two load this file.
import { Refusal } from '../../engine/refusal.ts'
import { didYouMean } from '../../engine/suggest.ts'
import { firstBytes } from '../../engine/text.ts'
import { type CommandInfo, nextWords, type OptionInfo } from '../../views/command-info.ts'
import { commandHelp, familyHelp, overviewHelp, usageLine } from '../../views/help.ts'
import { styleOf } from '../../views/style.ts'
import { commandsUnder, commandTyped, readManifest } from './manifest.ts'

/** What other tools call our commands. */
const SYNONYMS = new Map(
  Object.entries({
    list: ['ls', 'status', 'ps'],
    run: ['start', 'new'],
    stop: ['cancel', 'abort', 'kill'],
    resume: ['continue'],
    init: ['setup', 'config'],
    delete: ['rm'],
    create: ['new'],
  }),
)

const isOption = (arg: string): boolean => /^-./s.test(arg)

const quoted = (word = ''): string => `"${firstBytes(word, 80)}"`

function unknownCommand(manifest: CommandInfo[], [first = '', second]: string[]): Refusal {
  const family = commandsUnder(manifest, [first])
  const [before, typed = ''] = family.length > 0 ? [[first], second] : [[], first]
  const known = nextWords(commandsUnder(manifest, before), before.length).map(([word]) => word)
  const synonym = known.find((word) => SYNONYMS.get(word)?.includes(typed))
  const isTask = before.length === 0 && /\s/.test(typed)
  return new Refusal(
    `There is no command ${quoted([...before, typed].join(' '))}.${didYouMean(synonym ?? typed, known)}`,
    isTask ? 'To start a task: warpforge run "TASK"' : `\`${['warpforge', ...before].join(' ')} --help\` lists them.`,
  )
}

/** The help for the command or the family that these words name. */
export async function helpFor(words: string[]): Promise<string> {
  const manifest = readManifest()
  const style = await styleOf(process.stdout)
  const [first, second] = words
  if (first === undefined) return overviewHelp(manifest, style)
  const command = commandTyped(manifest, words)
  if (command) return commandHelp(command, style)
  const family = commandsUnder(manifest, [first])
  if (family.length === 0 || second !== undefined) throw unknownCommand(manifest, words)
  return familyHelp(first, family, style)
}

export const unknownOption = (typed: string, known: string[], hint: string): Refusal =>
  new Refusal(`There is no option ${quoted(typed)}.${didYouMean(typed, known)}`, hint)

/** Says in a sentence what is wrong with the arguments. Clipanion only knows that no reading of them fits. */
export function explainSyntax(words: string[], args: string[]): Refusal {
  const manifest = readManifest()
  const command = commandTyped(manifest, words)
  if (!command) return unknownCommand(manifest, words)
  const { path, options, positionals } = command
  const name = `warpforge ${path.join(' ')}`
  const usage = `Usage: ${usageLine(command)}`
  const given: string[] = []
  const seen = new Set<OptionInfo>()

  const queue = [...args]
  for (let arg = queue.shift(); arg !== undefined; arg = queue.shift()) {
    if (arg === '--') given.push(...queue.splice(0))
    else if (!isOption(arg)) given.push(arg)
    else {
      const [flag = '', bound] = arg.split('=')
      const option = options.find(({ names }) => names.includes(flag))
      if (/\s/.test(flag))
        return new Refusal(`${quoted(arg)} reads as an option.`, 'Put -- before text that starts with a dash.')
      const known = options.flatMap(({ names }) => names)
      if (!option) return unknownOption(flag, known, `\`${name} --help\` lists the options.`)
      if (!option.value && bound !== undefined) return new Refusal(`${flag} takes no value.`, usage)
      if (option.value && bound === undefined && isOption(queue.shift() ?? '--'))
        return new Refusal(`${flag} needs a value.`, `If the value starts with a dash: ${flag}=${option.value}`)
      seen.add(option)
    }
  }

  const extra = given[path.length + positionals.length]
  if (extra !== undefined) {
    const isText = positionals.some((positional) => /^(TASK|ANSWER)$/.test(positional.name))
    return new Refusal(`${quoted(extra)} is one argument too many.`, isText ? `Put text in quotes. ${usage}` : usage)
  }
  const lacking = [
    ...positionals.slice(given.length - path.length).flatMap((one) => (one.required ? one.name : [])),
    ...options.flatMap((option) => (option.required && !seen.has(option) ? option.names.slice(-1) : [])),
  ]
  return new Refusal(`\`${name}\` needs ${lacking.join(' and ') || 'other arguments'}.`, usage)
}
