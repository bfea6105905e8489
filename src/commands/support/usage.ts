// Help, and what is said of a command line that does not parse. Only those two load this file.
import { Refusal } from '../../engine/refusal.ts'
import { didYouMean } from '../../engine/suggest.ts'
import { firstBytes } from '../../engine/text.ts'
import { type CommandInfo, nextWords } from '../../views/command-info.ts'
import { commandHelp, familyHelp, overviewHelp, usageLine } from '../../views/help.ts'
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
export function helpFor(words: string[]): string {
  const manifest = readManifest()
  const { isTTY, columns } = process.stdout
  const screen = { columns: columns || 80, colour: isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb' }
  const [first, second] = words
  if (first === undefined) return overviewHelp(manifest, screen)
  const command = commandTyped(manifest, words)
  if (command) return commandHelp(command, screen)
  const family = commandsUnder(manifest, [first])
  if (family.length === 0 || second !== undefined) throw unknownCommand(manifest, words)
  return familyHelp(first, family, screen)
}

export const unknownOption = (typed: string, known: string[], hint: string): Refusal =>
  new Refusal(`There is no option ${quoted(typed)}.${didYouMean(typed, known)}`, hint)

/** Says in a sentence what clipanion, which lists usages, found wrong with the arguments. */
export function explainSyntax(error: Error, words: string[], args: string[]): Error {
  const command = commandTyped(readManifest(), words)
  if (!command) return error
  const { path, options, positionals } = command
  const name = `warpforge ${path.join(' ')}`
  const usage = `Usage: ${usageLine(command)}. \`${name} --help\` has more.`
  const [, cause = error.message, word = ''] = /^([^\n(]*)(?:\("(.*)"\))?\.\n\n\$/s.exec(error.message) ?? []
  const [flag = ''] = word.split('=')
  const names = options.flatMap((option) => option.names)
  const missing = options.find(
    (option) => option.required && !args.some((arg) => option.names.includes(arg.replace(/=.*/s, ''))),
  )

  if (/option name/.test(cause)) {
    if (names.includes(flag)) return new Refusal(`${flag} takes no value.`, usage)
    if (!/\s/.test(flag)) return unknownOption(flag, names, `\`${name} --help\` lists the options.`)
    return new Refusal(`${quoted(word)} reads as an option.`, 'Put -- before text that starts with a dash.')
  }
  const lacking = /to option (\S+)/.exec(cause)?.[1]
  if (lacking) return new Refusal(`${lacking} needs a value.`, `If the value starts with a dash: ${lacking}=VALUE`)
  if (/^Extraneous/.test(cause)) {
    const isText = positionals.some((positional) => /^(TASK|ANSWER)$/.test(positional.name))
    return new Refusal(`${quoted(word)} is one argument too many.`, isText ? `Put text in quotes. ${usage}` : usage)
  }
  if (/^Not enough/.test(cause)) {
    const needed = positionals.filter(({ required }) => required).map((positional) => positional.name)
    return new Refusal(`\`${name}\` needs ${needed.join(' and ')}.`, usage)
  }
  return new Refusal(missing ? `\`${name}\` needs ${missing.names.at(-1)}.` : `${cause.split('\n')[0]}`, usage)
}
