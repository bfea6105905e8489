import { rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { type GitResult, RepositoryError, tryGit } from './command.ts'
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

const parseRefs = (output: string): Ref[] =>
  [...output.matchAll(/(\S+) (\w+) ([^\0]*)\0/g)].map(([, name = '', oid = '', message = '']) => ({
    name,
    oid,
    message,
  }))

/** A ref that is broken, or whose object is, comes with an empty message. */
export async function listRefs(repo: Repository, pattern: string): Promise<Ref[]> {
  const list = (fields: string, which: string[]): Promise<GitResult> =>
    tryGit(repo.root, ['for-each-ref', `--format=%(refname) %(objectname) ${fields}%00`, ...which])
  // Git gives up at the first object that it cannot read, so the others are found by halving.
  const readable = async (refs: Ref[]): Promise<Ref[]> => {
    const { code, stdout } = await list(
      '%(contents)',
      refs.map(({ name }) => name),
    )
    if (code === 0) return parseRefs(`${stdout}`)
    if (refs.length === 1) return refs
    const half = Math.floor(refs.length / 2)
    return [...(await readable(refs.slice(0, half))), ...(await readable(refs.slice(half)))]
  }
  let result = await list('%(contents)', [pattern])
  const whole = result.code === 0
  if (!whole) result = await list('', [pattern])
  if (result.code !== 0) throw new Error(`git failed: ${result.stderr}`)
  const refs = parseRefs(`${result.stdout}`)
  const broken = [...result.stderr.matchAll(/ignoring broken ref (\S+)/g)].map(([, name = '']) => ({
    name,
    oid: '',
    message: '',
  }))
  return [...(whole || refs.length === 0 ? refs : await readable(refs)), ...broken]
}

/** Git holds a ref's lock for a moment, so an old one was left by a process that was killed. */
function clearStaleLock(repo: Repository, ref: string): void {
  const lock = join(repo.commonDir, `${ref}.lock`)
  const taken = statSync(lock, { throwIfNoEntry: false })?.mtimeMs
  if (taken && Math.abs(Date.now() - taken) > STALE_LOCK_MS) rmSync(lock, { force: true })
}

/** Moves a ref only if it is still at `from`. An undefined `from` creates it, and an undefined `to` deletes it. */
export async function swapRef(repo: Repository, ref: string, from?: string, to?: string): Promise<boolean> {
  const args = to ? [ref, to, from ?? ''] : ['-d', ref, from ?? '']
  const { code, stderr } = await tryGit(repo.root, ['update-ref', ...args])
  if (code === 0) return true
  if (!CONTENDED.test(stderr) || /reference broken|packed-refs\.lock/.test(stderr))
    throw new Error(`Could not update ${ref}: ${stderr}`)
  clearStaleLock(repo, ref)
  return false
}

/** Deletes each ref that is still at its `oid`, and gives the others. Each process would rewrite all packed refs. */
export async function deleteRefs<T extends { name: string; oid?: string }>(repo: Repository, refs: T[]): Promise<T[]> {
  const input = refs.map(({ name, oid }) => `delete ${name} ${oid}\n`).join('')
  if (refs.length === 0 || (await tryGit(repo.root, ['update-ref', '--stdin'], { input })).code === 0) return []
  const left: T[] = []
  for (const ref of refs) if (!(await swapRef(repo, ref.name, ref.oid))) left.push(ref)
  return left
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
