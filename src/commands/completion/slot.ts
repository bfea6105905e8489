import { type CommandInfo, nextWords, type Row } from '../../views/command-info.ts'
import { commandsUnder, commandTyped } from '../support/manifest.ts'

/** What belongs at the cursor. */
export interface Slot {
  /** Commands or options. */
  offers: Row[]
  /** The name of the argument or value, such as RUN. */
  wanted?: string
  /** The command's words, and the arguments before the cursor by name. */
  given: { command: string; values: Record<string, string> }
  /** The part of the word that stays, such as `--agent=`, and the part to complete. */
  prefix: string
  typed: string
}

export function slotOf(manifest: CommandInfo[], words: string[]): Slot {
  // Bash splits `--agent=co` into three words.
  const before = words.slice(0, -1).filter((word) => word !== '=')
  const current = (words.at(-1) ?? '').replace(/^=$/, '')
  const [, prefix = '', typed = ''] = /^(--[\w-]+=)?(.*)$/s.exec(current) ?? []
  const asksHelp = before[0] === 'help'
  const path = asksHelp ? before.slice(1) : before
  const command = asksHelp ? undefined : commandTyped(manifest, path)
  const slot: Slot = { offers: [], given: { command: command?.path.join(' ') ?? '', values: {} }, prefix, typed }
  const help: Row = ['--help', 'Show the options and examples']
  if (!command) {
    const flags: Row[] = path.length === 0 ? [help, ['--version', 'Print the version']] : [help]
    return { ...slot, offers: typed.startsWith('-') ? flags : nextWords(commandsUnder(manifest, path), path.length) }
  }

  const valueOfOption = (word = ''): string | undefined =>
    command.options.find(({ names }) => names.includes(word))?.value
  const wanted = valueOfOption(prefix ? prefix.slice(0, -1) : before.at(-1))
  const rest = before.slice(command.path.length)
  const positionals = rest.filter((word, i) => !word.startsWith('-') && !valueOfOption(rest[i - 1]))
  for (const [i, word] of positionals.entries()) slot.given.values[command.positionals[i]?.name ?? ''] = word
  if (wanted || prefix) return { ...slot, wanted }

  const next = command.positionals[positionals.length]?.name
  if (next && !typed.startsWith('-')) return { ...slot, wanted: next }
  return {
    ...slot,
    offers: [...command.options.map(({ names, description }): Row => [`${names.at(-1)}`, description]), help],
  }
}
