// A command as help and completion know it.

export interface OptionInfo {
  /** The shortest first. */
  names: string[]
  description: string
  /** What its value is called, if it takes one. */
  value?: string
  required?: boolean
}

export interface CommandInfo {
  path: string[]
  category: string
  description: string
  details: string
  examples: [what: string, line: string][]
  positionals: { name: string; required: boolean }[]
  options: OptionInfo[]
}

export type Row = [term: string, meaning: string]

/** In the order in which people need them, for first words and for second ones. Any other comes after these. */
const ORDER = [
  'demo init doctor run review answer pause resume stop fork list watch show log diff report verify apply group brief',
  'create join list show copy check edit write log add remove',
].map((words) => words.split(' '))

export function inOrder(commands: CommandInfo[], depth: number): CommandInfo[] {
  const order = ORDER[depth] ?? []
  const place = ({ path }: CommandInfo): number => order.indexOf(path[depth] ?? '') + 1 || order.length + 1
  return commands.toSorted((a, b) => place(a) - place(b))
}

/** The next word of each command after the first `depth`, with what it does or the words that may follow it. */
export function nextWords(commands: CommandInfo[], depth: number): Row[] {
  return [...new Set(inOrder(commands, depth).flatMap(({ path }) => path[depth] ?? []))].map((word) => {
    const family = commands.filter(({ path }) => path[depth] === word)
    const own = family.find(({ path }) => path.length === depth + 1)
    const followers = inOrder(family, depth + 1).map(({ path }) => path[depth + 1])
    return [word, own?.description ?? followers.join(', ')]
  })
}
