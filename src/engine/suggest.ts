import { closest, distance } from 'fastest-levenshtein'

/** " Did you mean x?" when one of the known words is close to what was typed, else nothing. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const best = known.length > 0 && typed.length < 200 ? closest(typed, known) : undefined
  return best && distance(typed, best) <= Math.max(2, typed.length / 3) ? ` Did you mean ${best}?` : ''
}
