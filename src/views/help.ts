import { paragraphs } from '../engine/text.ts'
import { type CommandInfo, inOrder, nextWords, type OptionInfo, type Row } from './command-info.ts'
import type { Style } from './style.ts'

const CATEGORIES = ['Runs', 'Results', 'Workflows', 'Groups', 'Setup']

const START: Row[] = [
  ['warpforge demo', 'Watch a whole run; it needs no agent'],
  ['warpforge init', "Find this project's checks and your agents"],
  ['warpforge run "fix the login bug"', 'Give your agents a task'],
]

const EXITS = '0 approved or done, 1 not approved, 2 bad usage, 3 needs you, 130 Ctrl-C'

const optionText = ({ names, value }: OptionInfo): string => [names.join(', '), ...(value ? [value] : [])].join(' ')

export function usageLine({ path, positionals, options }: CommandInfo): string {
  return [
    'warpforge',
    ...path,
    ...positionals.map(({ name, required }) => (required ? name : `[${name}]`)),
    ...options.filter(({ required }) => required).map(optionText),
    ...(options.some(({ required }) => !required) ? ['[options]'] : []),
  ].join(' ')
}

function layout({ paint, wrap }: Style) {
  const section = (title: string, lines: string[]): string =>
    lines.length > 0 ? [paint('bold', title), ...lines.map((line) => `  ${line}`)].join('\n') : ''
  const table = (title: string, rows: Row[], width = Math.max(...rows.map(([term]) => term.length))): string =>
    section(
      title,
      rows.map(([term, meaning]) => `${term.padEnd(width)}  ${wrap(meaning, ' '.repeat(width + 4)).trimStart()}`),
    )
  const examples = (list: CommandInfo['examples']): string =>
    section(
      'Examples',
      list.flatMap(([what, line]) => [paint('dim', `# ${what}`), line]),
    )
  return { wrap, section, table, examples }
}

export function overviewHelp(commands: CommandInfo[], style: Style): string {
  const { wrap, table, section } = layout(style)
  const width = Math.max(...nextWords(commands, 0).map(([word]) => word.length))
  const categories = [...new Set([...CATEGORIES, ...commands.map(({ category }) => category)])]
  const within = (name: string): CommandInfo[] => commands.filter(({ category }) => category === name)
  return paragraphs(
    wrap('Warpforge drives coding agents through implement, check, review and fix, until the change is approved.'),
    table('Start here', START),
    ...categories.map((name) => table(name, nextWords(within(name), 0), width)),
    section('Exit codes', [wrap(EXITS, '  ').trimStart()]),
    wrap('`warpforge COMMAND --help` has its options and examples.'),
  )
}

/** For a word such as `group`, which only starts commands. */
export function familyHelp(word: string, commands: CommandInfo[], style: Style): string {
  const { wrap, table, section, examples } = layout(style)
  return paragraphs(
    section('Usage', [`warpforge ${word} COMMAND`]),
    table('Commands', nextWords(commands, 1)),
    examples(
      inOrder(commands, 1)
        .flatMap((command) => command.examples.slice(0, 1))
        .slice(0, 3),
    ),
    wrap(`\`warpforge ${word} COMMAND --help\` has its options.`),
  )
}

export function commandHelp(command: CommandInfo, style: Style): string {
  const { wrap, table, section, examples } = layout(style)
  const details = command.details.split(/\n\s*\n/).map((text) => wrap(text.replace(/\s+/g, ' ').trim()))
  return paragraphs(
    wrap(`${command.description}.`),
    ...details,
    section('Usage', [usageLine(command)]),
    table(
      'Options',
      command.options.map((option) => [optionText(option), option.description]),
    ),
    examples(command.examples),
  )
}
