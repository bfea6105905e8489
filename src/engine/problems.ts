import type { YamlFile, YamlNode } from './yaml-file.ts'

export type KeyPath = readonly (string | number)[]

const MOST_SHOWN = 30
const LONGEST_NAME = 80

/** Keeps a message short whatever was typed. */
export const shorten = (typed: string): string =>
  typed.length > LONGEST_NAME ? `${typed.slice(0, LONGEST_NAME)}…` : typed

/** `review.reviewers[0]` */
export const spell = (path: KeyPath): string =>
  path.map((step, i) => (typeof step === 'number' ? `[${step}]` : `${i ? '.' : ''}${shorten(step)}`)).join('')

/** The errors and warnings of one file, each with its line and column. Only the first at one place is kept. */
export class Problems {
  readonly file: YamlFile
  readonly #found = { error: new Map<number, string>(), warning: new Map<number, string>() }

  constructor(file: YamlFile) {
    this.file = file
  }

  /** The value at a path, or the nearest one above it that was typed. */
  nodeAt(path: KeyPath): YamlNode {
    let node = this.file.root
    for (const step of path) {
      const next =
        node.kind === 'list' ? node.items[Number(step)] : node.kind === 'map' && node.entries.get(`${step}`)?.node
      if (!next) break
      node = next
    }
    return node
  }

  add(level: 'error' | 'warning', offset: number, message: string): void {
    if (!this.#found[level].has(offset)) this.#found[level].set(offset, message)
  }

  /** The predicate follows the key's path: "must be text." */
  error(path: KeyPath, predicate: string, offset = this.nodeAt(path).offset): undefined {
    this.add('error', offset, `${spell(path) || 'The file'} ${predicate}`)
  }

  warn(path: KeyPath, predicate: string): void {
    this.add('warning', this.nodeAt(path).offset, `${spell(path) || 'The file'} ${predicate}`)
  }

  get failed(): boolean {
    return this.#found.error.size > 0
  }

  /** In the order of the file. */
  list(level: 'error' | 'warning'): string[] {
    const all = [...this.#found[level]].sort(([a], [b]) => a - b)
    return all.slice(0, MOST_SHOWN + 1).map(([offset, message], i) => {
      return `${this.file.place(offset)}: ${i < MOST_SHOWN ? message : `${all.length - i} more from here on.`}`
    })
  }
}
