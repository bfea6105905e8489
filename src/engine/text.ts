const encoder = new TextEncoder()
const decoder = new TextDecoder()

export const byteLength = (text: string): number => encoder.encode(text).length

/** The start of a text, in whole characters that fit in this many bytes. */
export function firstBytes(text: string, limit: number): string {
  if (text.length * 3 <= limit) return text
  return text.slice(0, encoder.encodeInto(text, new Uint8Array(limit)).read)
}

/** The end of a text, in whole characters that fit in this many bytes. */
export function lastBytes(text: string, limit: number): string {
  if (text.length * 3 <= limit) return text
  const bytes = encoder.encode(text.slice(-limit))
  let start = Math.max(0, bytes.length - limit)
  while (((bytes[start] ?? 0) & 0xc0) === 0x80) start++
  return decoder.decode(bytes.subarray(start))
}

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim()

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`

/** "a, b, c and 7 more": keeps a message short whatever the list. */
export function nameSome(names: readonly string[], most = 10): string {
  const more = names.length - most
  return names.slice(0, most).join(', ') + (more > 0 ? ` and ${more} more` : '')
}

/** Joins the parts that have something to say. */
export const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n\n')
