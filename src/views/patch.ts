import { visible } from './safe.ts'
import type { Colour, Style } from './style.ts'

const COLOURS: Record<string, Colour> = { '+': 'green', '-': 'red', '@': 'cyan' }

/** One file's patch in git's colours, so that pagers made for git can read it. */
export function patchText(patch: string, { paint }: Style): string {
  let inHeader = true
  const lines = visible(patch)
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => {
      inHeader = line.startsWith('diff ') || (inHeader && !line.startsWith('@@'))
      const colour = inHeader ? 'bold' : COLOURS[line.charAt(0)]
      return colour ? paint(colour, line) : line
    })
  return `${lines.join('\n')}\n`
}
