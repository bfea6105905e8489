// One driver per working directory, and so per run. Each contender puts down a file named after its process and then
// looks for others. A file counts only while that very process lives, so the lock cannot go stale.
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Refusal } from '../engine/refusal.ts'
import { checkInPlace, ownFolder, type Repository } from '../git/repository.ts'
import { readIfPresent, replaceFile } from './files.ts'

export interface Claim {
  pid: number
  /** Tells the process from a later one with the same pid. */
  birth: string
  run: string
  workdir: string
  /** False while the process is only trying, or is leaving. */
  held: boolean
}

const WAKE = 'SIGUSR2'
const PATIENCE_MS = 15_000

function birthOf(pid: number): string | undefined {
  if (process.platform !== 'linux') {
    const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' }
    return /^\s*[^Z\s]\S*\s+(.+)/.exec(
      spawnSync('ps', ['-o', 'stat=,lstart=', '-p', `${pid}`], { env, encoding: 'utf8' }).stdout,
    )?.[1]
  }
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ')
    return fields[0] === 'Z'
      ? undefined
      : `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()} ${fields[19]}`
  } catch {
    return undefined
  }
}

const claimsFolder = (repo: Repository): string => ownFolder(repo, 'drivers')

function readClaims(repo: Repository): (Claim & { path: string })[] {
  const folder = claimsFolder(repo)
  const paths = (existsSync(folder) ? readdirSync(folder) : []).map((name) => join(folder, name))
  return paths.flatMap((path) => {
    const text = path.endsWith('.json') && readIfPresent(path)
    // A claim is written whole, so only a power cut can have damaged it, and its process is gone.
    return text && /^\{.*\}$/s.test(text) ? [{ ...JSON.parse(text), path }] : []
  })
}

const isLive = ({ pid, birth }: Claim): boolean => birth === birthOf(pid)

/** Also those that are about to hold their lock, or to let go of it. */
export const liveClaims = (repo: Repository): Claim[] => readClaims(repo).filter(isLive)

export const liveDrivers = (repo: Repository): Claim[] => liveClaims(repo).filter(({ held }) => held)

export const driverOf = (repo: Repository, run: string): Claim | undefined =>
  liveDrivers(repo).find((claim) => claim.run === run)

/** Tells a run's driver, if it has one, that the record has changed. */
export function wakeDriver(repo: Repository, run: string): void {
  const pid = driverOf(repo, run)?.pid
  try {
    if (pid && pid !== process.pid) process.kill(pid, WAKE)
  } catch {
    // It has just left, or is another user's; its next save will find the change.
  }
}

export function refuseIfDriven(holder: Claim | undefined, run: string): void {
  if (holder?.run === run) {
    throw new Refusal(
      `Run ${run} is already being driven, by process ${holder.pid}.`,
      `See where it stands: warpforge show ${run}`,
    )
  }
  if (holder) {
    throw new Refusal(
      `Run ${holder.run} is being driven in this directory.`,
      `Wait for it, or \`warpforge stop ${holder.run}\`. A new run can have a directory of its own with --worktree.`,
    )
  }
}

export class DriverLock {
  readonly id = `${process.pid}-${crypto.randomUUID()}`
  onWake: () => void = () => {}
  private woken = false
  private readonly path: string
  private readonly claim: Claim
  private readonly repo: Repository

  private constructor(repo: Repository, run: string, workdir: string) {
    this.repo = repo
    this.path = join(claimsFolder(repo), `${this.id}.json`)
    this.claim = { pid: process.pid, birth: `${birthOf(process.pid)}`, run, workdir, held: false }
    // Never removed: without a listener, a late signal would end the process.
    process.on(WAKE, () => {
      this.woken = true
      this.onWake()
    })
  }

  static async acquire(repo: Repository, run: string, workdir: string): Promise<DriverLock> {
    const lock = new DriverLock(repo, run, workdir)
    for (const deadline = performance.now() + PATIENCE_MS; ; await sleep(5 + Math.random() * 40)) {
      lock.hold(false)
      const others = readClaims(repo).filter(({ path }) => path !== lock.path)
      const rivals = others.filter((claim) => (claim.workdir === workdir || claim.run === run) && isLive(claim))
      if (rivals.length === 0) {
        for (const claim of others) if (!isLive(claim)) rmSync(claim.path, { force: true })
        lock.hold(true)
        return lock
      }
      lock.release()
      refuseIfDriven(
        rivals.find(({ held }) => held || performance.now() > deadline),
        run,
      )
    }
  }

  /** A lock that is not held still keeps others out, but they wait for it instead of giving up. */
  hold(held: boolean): void {
    checkInPlace(this.repo)
    replaceFile(this.path, JSON.stringify({ ...this.claim, held }))
  }

  /** Whether another process has recorded something since the last call. */
  takeWakeUp(): boolean {
    const { woken } = this
    this.woken = false
    return woken
  }

  release(): void {
    rmSync(this.path, { force: true })
  }
}
