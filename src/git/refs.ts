import { rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { git, RepositoryError, tryGit } from './command.ts'
import type { Repository } from './repository.ts'

export interface Ref {
  name: string
  oid: string
  /** The message of the tag or commit that the ref points at. */
  message: string
}

const CONTENDED = /but expected|already exists|File exists|unable to resolve reference/
const STALE_LOCK_MS = 5_000
const CONTENTION_LIMIT_MS = 30_000

export async function listRefs(repo: Repository, pattern: string): Promise<Ref[]> {
  const output = await git(repo.root, ['for-each-ref', '--format=%(refname) %(objectname) %(contents)%00', pattern])
  return [...output.matchAll(/(\S+) (\w+) ([^\0]*)\0/g)].map(([, name = '', oid = '', message = '']) => ({
    name,
    oid,
    message,
  }))
}

/** Git holds a ref's lock for a moment, so an old one was left by a process that was killed. */
function clearStaleLock(repo: Repository, ref: string): void {
  const lock = join(repo.commonDir, `${ref}.lock`)
  const taken = statSync(lock, { throwIfNoEntry: false })?.mtimeMs
  if (taken && Date.now() - taken > STALE_LOCK_MS) rmSync(lock, { force: true })
}

/** Moves a ref only if it is still at `from`. An undefined `from` creates it, and an undefined `to` deletes it. */
export async function swapRef(repo: Repository, ref: string, from?: string, to?: string): Promise<boolean> {
  const args = to ? [ref, to, from ?? ''] : ['-d', ref, from ?? '']
  const { code, stderr } = await tryGit(repo.root, ['update-ref', ...args])
  if (code === 0) return true
  if (!CONTENDED.test(stderr)) throw new Error(`Could not update ${ref}: ${stderr}`)
  clearStaleLock(repo, ref)
  return false
}

/** Repeats a read, change and swap until the swap wins. */
export async function untilSwapped(ref: string, attempt: () => Promise<boolean>): Promise<void> {
  const deadline = performance.now() + CONTENTION_LIMIT_MS
  for (let tries = 0; !(await attempt()); tries++) {
    if (performance.now() > deadline) {
      throw new RepositoryError(`${ref} stayed locked by other processes.`, 'Try again when they have finished.')
    }
    await sleep(Math.random() * Math.min(400, 2 ** tries))
  }
}
