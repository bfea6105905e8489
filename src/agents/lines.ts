import type { Readable } from 'node:stream'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

export const TOO_LONG = Symbol('a line over the limit')

const COLLECT_EVERY_BYTES = 7 * 2 ** 20
let uncollected = 0
let collect: (() => void) | undefined

/** Left to itself, V8 lets over 200 MB of spent lines pile up when they are megabytes long. */
function limitGarbage(bytes: number): void {
  uncollected += bytes
  if (uncollected < COLLECT_EVERY_BYTES) return
  uncollected = 0
  setFlagsFromString('--expose-gc')
  collect ??= runInNewContext('gc') as () => void
  collect()
}

/** The lines of a stream. One that passes the limit is reported at once and then skipped, without being held. */
export async function* boundedLines(stream: Readable, limit: number): AsyncGenerator<string | typeof TOO_LONG> {
  let parts: Buffer[] = []
  let size = 0
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    limitGarbage(chunk.length)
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
