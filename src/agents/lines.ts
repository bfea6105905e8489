import type { Readable } from 'node:stream'

export const TOO_LONG = Symbol('a line over the limit')

/** The lines of a stream. One that passes the limit is reported at once and then skipped, without being held. */
export async function* boundedLines(stream: Readable, limit: number): AsyncGenerator<string | typeof TOO_LONG> {
  let parts: Buffer[] = []
  let size = 0
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf('\n', start)
      const part = chunk.subarray(start, newline < 0 ? undefined : newline)
      start += part.length + 1
      if (size <= limit) {
        size += part.length
        parts.push(part)
        if (size > limit) yield TOO_LONG
      }
      if (newline < 0) break
      if (size <= limit) yield Buffer.concat(parts).toString()
      parts = []
      size = 0
    }
  }
  if (size > 0 && size <= limit) yield Buffer.concat(parts).toString()
}
