import { Cli, type CommandClass } from 'clipanion'
import type { CommandInfo, OptionInfo } from '../../views/command-info.ts'

/** What an option's value is called, where that is not the option's own name. Completion goes by these names. */
const VALUES: Record<string, string> = {
  '--approach': 'TEXT',
  '--attach': 'PATH',
  '--base': 'REV',
  '--corrections': 'TEXT',
  '--decisions': 'TEXT',
  '--file': 'PATH',
  '--from': 'PATH',
  '--goal': 'TEXT',
  '--new-group': 'NAME',
  '--next-step': 'TEXT',
  '--note': 'TEXT',
  '--older-than': 'AGE',
  '--out': 'PATH',
  '--rounds': 'N',
  '--ruled-out': 'TEXT',
  '--to': 'STEP',
}

/** The same for arguments that are called NAME or ID, by the command's first word. */
const SUBJECTS: Record<string, string> = { group: 'GROUP', brief: 'GROUP', workflow: 'WORKFLOW' }

const LAST_OPTIONS = ['--wait', '--no-wait', '--detach', '--json']

function describeOption({ definition, description = '' }: { definition: string; description?: string }): OptionInfo[] {
  const [spellings = '', takesValue] = definition.split(' ')
  const names = spellings.split(',').sort((a, b) => a.length - b.length)
  const long = names.at(-1) ?? ''
  const value = takesValue && (VALUES[long] ?? long.slice(2).toUpperCase())
  // "Does this; --no-this does that" describes both.
  const [own = '', opposite] = description.split(`; --no-${long.slice(2)} `)
  const option = { names, description: own, value }
  if (!opposite) return [option]
  return [option, { names: [`--no-${long.slice(2)}`], description: opposite.replace(/^./, (c) => c.toUpperCase()) }]
}

/** Undefined for a command without usage, which is not for people to type. */
export function describeCommand(command: CommandClass): CommandInfo | undefined {
  const [definition] = Cli.from([command], { binaryName: 'warpforge', enableColors: false }).definitions()
  const { usage, paths: [path = []] = [] } = command
  if (!definition || !usage) return undefined
  const subject = path[1] !== 'create' && SUBJECTS[path[0] ?? '']
  const place = ({ names }: OptionInfo): number => LAST_OPTIONS.indexOf(names[0] ?? '')
  return {
    path,
    category: usage.category ?? 'More',
    description: usage.description ?? '',
    details: usage.details ?? '',
    examples: (usage.examples ?? []).map(([what, line]) => [what, line.replaceAll('$0', 'warpforge')]),
    positionals: [...definition.usage.matchAll(/([<[])(\w[\w-]*)[>\]]|\.\.\./g)].map(([, bracket, typed = 'more']) => {
      const name = typed.toUpperCase()
      // `answer` takes a lone argument as its second, which clipanion cannot declare.
      const required = path[0] === 'answer' ? name === 'ANSWER' : bracket === '<'
      return { name: subject && /^(NAME|ID)$/.test(name) ? subject : name, required }
    }),
    options: definition.options
      .flatMap((option) => describeOption(option).map((one) => ({ ...one, required: option.required })))
      .sort((a, b) => place(a) - place(b)),
  }
}
