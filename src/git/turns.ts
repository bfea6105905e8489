import { mkdirSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { ownFolder, type Repository } from './repository.ts'

/** A marker that has not been touched for this long was left by a process that was killed. */
const ABANDONED_MS = 3_000

function claim(marker: string): boolean {
  const taken = statSync(marker, { throwIfNoEntry: false })?.mtimeMs
  if (taken && Math.abs(Date.now() - taken) < ABANDONED_MS) return false
  try {
    mkdirSync(dirname(marker), { recursive: true })
    writeFileSync(marker, '', { flag: taken ? 'w' : 'wx' })
    return true
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false
    throw error
  }
}

/**
 * Has writers queue up instead of racing, in which all but one would throw their work away each time. It is no lock:
 * the work goes ahead after `patienceMs` in any case, so it must still compare and swap.
 */
export async function inTurn<T>(
  repo: Repository,
  name: string,
  patienceMs: number,
  work: () => Promise<T>,
): Promise<T> {
  const marker = join(ownFolder(repo, 'turns'), encodeURIComponent(name))
  const deadline = performance.now() + patienceMs
  while (!claim(marker)) {
    if (performance.now() > deadline) return work()
    await sleep(5 + Math.random() * 40)
  }
  const pulse = setInterval(() => utimes(marker, new Date(), new Date(), () => {}), ABANDONED_MS / 6)
  try {
    return await work()
  } finally {
    clearInterval(pulse)
    rmSync(marker, { force: true })
  }
}
