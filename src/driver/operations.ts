// What a person, or their chat agent, can do to a run that exists.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Answer } from '../engine/run/events.ts'
import type { Status } from '../engine/run/summary.ts'
import type { Repository } from '../git/repository.ts'
import { driverOf, liveClaims } from '../state/driver-lock.ts'
import { pickRun, type Wish } from '../state/run-list.ts'
import { recordAnswer } from './answer.ts'
import { driveInBackground } from './background.ts'
import { capturePartialWork } from './partial-work.ts'
import { RunHandle } from './run-handle.ts'
import { type Driving, takeRun, underLock } from './take.ts'
import { Workdir } from './workdir.ts'

const LEAVING_LIMIT_MS = 10_000
const IDLE: Status[] = ['waiting', 'paused', 'interrupted']

const among = (statuses: Status[]): Wish => ({
  what: statuses.join(' or '),
  fits: ({ status }) => statuses.includes(status),
})

export const openRun = async (repo: Repository, typed?: string, wish?: Wish): Promise<RunHandle> =>
  RunHandle.open(repo, await pickRun(repo, typed, wish))

export async function resumeRun(repo: Repository, typed?: string, note?: string): Promise<Driving> {
  // Only a note reopens a finished run, and then only if no unfinished one could be meant.
  const reopenable = (error: unknown): Promise<string> =>
    note && !typed ? pickRun(repo, typed, among([...IDLE, 'running', 'finished'])) : Promise.reject(error)
  const id = await pickRun(repo, typed, among(IDLE)).catch(reopenable)
  const driving = await takeRun(await RunHandle.open(repo, id))
  await underLock(driving.lock, () => driving.handle.record([{ type: 'resumed', note }]))
  return driving
}

/** Records the answer, and starts a driver if the run needs one. Gives the reason if none could start. */
export async function answerRun(handle: RunHandle, answer: Answer): Promise<Error | undefined> {
  await recordAnswer(handle, answer)
  if (handle.run.ending) await settle(handle)
  return driveInBackground(handle).then(
    () => undefined,
    (error) => error,
  )
}

export async function pauseRun(repo: Repository, typed: string | undefined, now: boolean): Promise<RunHandle> {
  const handle = await openRun(repo, typed, among(['running', 'interrupted']))
  await handle.record([{ type: 'paused', now: now || !driverOf(repo, handle.run.id) }])
  return handle
}

export async function stopRun(repo: Repository, typed?: string): Promise<RunHandle> {
  const handle = await openRun(repo, typed, among(['running', ...IDLE]))
  await handle.record([{ type: 'stopped' }])
  await settle(handle)
  return handle
}

/** Returns when a finished run's driver has ended its agents, with their last edits on record. */
async function settle(handle: RunHandle): Promise<void> {
  const deadline = performance.now() + LEAVING_LIMIT_MS
  while (liveClaims(handle.repo).some(({ run }) => run === handle.run.id) && performance.now() < deadline)
    await sleep(10)
  if (!handle.run.partial) return
  await handle.refresh()
  const workdir = await Workdir.of(handle.repo, handle.run).catch(() => undefined)
  if (workdir) await capturePartialWork(handle, workdir)
}
