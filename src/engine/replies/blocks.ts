// Finds protocol blocks in a reply: JSON objects that stand on their own lines, fenced or bare. One pass, linear time.
import { parseJson } from '../stored-json.ts'

export interface Block {
  value: Record<string, unknown>
  /** Where it starts and ends in the text, with its fence. */
  start: number
  end: number
}

export interface Scan {
  blocks: Block[]
  /** Where objects start that are not valid JSON. */
  broken: number[]
}

const OPENING = /(?:(?:`{3}|~{3})[\w-]{0,20}[ \t]{0,20}(?:\r?\n\s{0,200})?|^[ \t]{0,20})\{/gm
const CLOSING = /\s{0,200}(?:`{3,20}|~{3,20})(?![\w-])|[ \t]{0,20}\r?$/my
const BETWEEN_STRINGS = /[\s\w:,.+\-[\]]/

/** Where the object that opens at `start` closes, or where it stops looking like JSON. */
function objectEnd(text: string, start: number): number {
  let depth = 0
  let quoted = false
  for (let at = start; at < text.length; at++) {
    const char = text.charAt(at)
    if (quoted) {
      if (char === '\n') return at
      if (char === '\\') at++
      else if (char === '"') quoted = false
    } else if (char === '"') quoted = true
    else if (char === '{') depth++
    else if (char === '}') {
      if (--depth === 0) return at + 1
    } else if (!BETWEEN_STRINGS.test(char)) return at
  }
  return text.length
}

export function scanBlocks(text: string): Scan {
  const scan: Scan = { blocks: [], broken: [] }
  OPENING.lastIndex = 0
  for (let opening = OPENING.exec(text); opening; opening = OPENING.exec(text)) {
    const brace = OPENING.lastIndex - 1
    const end = objectEnd(text, brace)
    CLOSING.lastIndex = end
    const closed = CLOSING.test(text) && text.charAt(end - 1) === '}'
    const value = closed ? parseJson<Block['value']>(text.slice(brace, end)) : undefined
    if (value) scan.blocks.push({ value, start: opening.index, end: CLOSING.lastIndex })
    else scan.broken.push(brace)
    OPENING.lastIndex = end
  }
  return scan
}

/** The reply as people are shown it: without the blocks that have one of these keys. */
export function proseOf(text: string, { blocks }: Scan, keys: string[]): string {
  const hidden = blocks.filter(({ value }) => keys.some((key) => key in value))
  const kept = hidden.map(({ start }, index) => text.slice(hidden[index - 1]?.end ?? 0, start))
  return [...kept, text.slice(hidden.at(-1)?.end ?? 0)]
    .map((part) => part.trim())
    .filter(Boolean)
    .join('\n\n')
}

export const textIn = (value: unknown): string => (typeof value === 'string' ? value.trim() : '')

export const fieldsOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {}
