import { DriverLock } from '../state/driver-lock.ts'
import { driveInBackground } from './background.ts'
import type { RunHandle } from './run-handle.ts'
import { Workdir } from './workdir.ts'

/** A run whose working directory this process has to itself. */
export interface Driving {
  handle: RunHandle
  workdir: Workdir
  lock: DriverLock
}

/** Lets go of the lock if the work fails. */
export async function underLock<T>(lock: DriverLock, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    lock.release()
    throw error
  }
}

/** Takes the lock of the run's working directory, and reads the run again under it. */
export async function takeRun(handle: RunHandle): Promise<Driving> {
  const workdir = await Workdir.of(handle.repo, handle.run)
  const lock = await DriverLock.acquire(handle.repo, handle.run.id, workdir.repo.root)
  await underLock(lock, () => handle.refresh())
  return { handle, workdir, lock }
}

/** Hands a run that this process has taken to a driver in the background. */
export async function detach({ handle, lock }: Driving): Promise<void> {
  await handle.record([]).finally(() => lock.release())
  await driveInBackground(handle)
}
