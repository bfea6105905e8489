import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'

export type Chunks = Iterable<string | Buffer> | AsyncIterable<string | Buffer>

/** Writes no faster than the reader reads. A reader that leaves early, as `head` does, is no error. */
export async function pour(chunks: Chunks, output: Writable = process.stdout): Promise<void> {
  await pipeline(chunks, output, { end: output !== process.stdout }).catch((error) => {
    if (!['EPIPE', 'ERR_STREAM_PREMATURE_CLOSE', 'ERR_STREAM_DESTROYED'].includes(error.code)) throw error
  })
}

/** The pager's command, unless it is turned off or not installed. */
async function usable(pager: string): Promise<string | undefined> {
  const [program] = pager.trim().split(' ')
  if (!program || program === 'cat' || !process.stdout.isTTY) return undefined
  if (!/^[\w./-]+$/.test(program)) return pager
  return (await (await import('which')).default(program, { nothrow: true })) ? pager : undefined
}

export interface Paging {
  pager?: string
  /** Keeps `less` open on a short text too. */
  hold?: boolean
}

/** Shows text through the user's pager on a terminal, and plainly elsewhere. Gives the pager that was used. */
export async function page(chunks: Chunks, { pager, hold }: Paging = {}): Promise<string | undefined> {
  const command = await usable(pager ?? process.env.PAGER ?? 'less')
  if (!command) return pour(chunks).then(() => undefined)
  const LESS = `${process.env.LESS ?? 'FRX'} -R${hold ? ' -+F -+X' : ''}`
  const child = spawn(command, { shell: true, stdio: ['pipe', 'inherit', 'inherit'], env: { ...process.env, LESS } })
  // Ctrl-C is the pager's, which would be left on the terminal if this process ended first.
  const listeners = process.listeners('SIGINT')
  process.removeAllListeners('SIGINT').on('SIGINT', () => {})
  const closed = once(child, 'close')
  try {
    await pour(chunks, child.stdin)
  } finally {
    await closed
    process.removeAllListeners('SIGINT')
    for (const listener of listeners) process.on('SIGINT', listener)
  }
  return command
}
