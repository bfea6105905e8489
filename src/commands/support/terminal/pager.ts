import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { realpathSync } from 'node:fs'
import { basename } from 'node:path'
import type { Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'

export type Chunks = Iterable<string | Buffer> | AsyncIterable<string | Buffer>

/** Writes no faster than the reader reads. A reader that leaves early, as `head` does, is no error. */
export async function pour(chunks: Chunks, output: Writable = process.stdout): Promise<void> {
  await pipeline(chunks, output, { end: output !== process.stdout }).catch((error) => {
    if (!['EPIPE', 'ERR_STREAM_PREMATURE_CLOSE', 'ERR_STREAM_DESTROYED'].includes(error.code)) throw error
  })
}

/** The program behind a pager's command, unless it is turned off or not installed. Debian's `pager` is a link. */
async function programOf(pager: string): Promise<string | undefined> {
  const [program] = pager.trim().split(' ')
  if (!program || program === 'cat' || !process.stdout.isTTY) return undefined
  if (!/^[\w./-]+$/.test(program)) return program
  const path = await (await import('which')).default(program, { nothrow: true })
  return path ? basename(realpathSync(path)) : undefined
}

export interface Paging {
  pager?: string
  /** Keeps `less` open on a short text too. */
  hold?: boolean
}

/** Shows text through the user's pager on a terminal, and plainly elsewhere. Gives the program that was used. */
export async function page(chunks: Chunks, { pager, hold }: Paging = {}): Promise<string | undefined> {
  const command = pager ?? process.env.PAGER ?? 'less'
  const program = await programOf(command)
  if (!program) return pour(chunks).then(() => undefined)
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
  return program
}
