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

/** In the order in which people need them. Any other comes after these. */
const FIRST = 'demo init doctor run review answer pause resume stop fork list watch show log diff report group brief'

const placeIn = (list: string[], item = ''): number => (list.includes(item) ? list.indexOf(item) : list.length)

/** The next word of each command after the first `depth`, with what it does or the words that may follow it. */
export function nextWords(commands: CommandInfo[], depth: number): Row[] {
  const order = FIRST.split(' ')
  const words = [...new Set(commands.flatMap(({ path }) => path[depth] ?? []))]
  return words
    .sort((a, b) => (depth > 0 ? 0 : placeIn(order, a) - placeIn(order, b)))
    .map((word) => {
      const family = commands.filter(({ path }) => path[depth] === word)
      const own = family.find(({ path }) => path.length === depth + 1)
      return [word, own?.description ?? family.map(({ path }) => path[depth + 1]).join(' | ')]
    })
}
