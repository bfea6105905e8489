import { distance } from 'fastest-levenshtein'

const letters = (word: string): string => [...word].sort().join('')

/** " Did you mean x?" when one of the known words is close to what was typed, else nothing. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const close = known.filter((word) => typed.length < 200 && distance(typed, word) <= Math.max(2, typed.length / 3))
  // Swapped letters count as two edits, but are likelier than any other two.
  const cost = (word: string): number => distance(typed, word) - (letters(word) === letters(typed) ? 0.5 : 0)
  const [best] = close.sort((a, b) => cost(a) - cost(b))
  return best ? ` Did you mean ${best}?` : ''
}
