import { spawn } from 'node:child_process'
import { closeSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Refusal } from '../engine/refusal.ts'
import { driverOf, liveDrivers, refuseIfDriven } from '../state/driver-lock.ts'
import { ensureFolder, workdirOf } from '../state/places.ts'
import type { RunHandle } from './run-handle.ts'

/** The program and first argument that start this CLI again. */
export const selfCommand = (): [string, string] => [process.execPath, `${process.argv[1]}`]

/** Starts a driver that outlives this process, unless the run has one, and returns when it has taken the run. */
export async function driveInBackground({ repo, run }: RunHandle): Promise<void> {
  if (run.ending || driverOf(repo, run.id)) return
  refuseIfDriven(
    liveDrivers(repo).find(({ workdir }) => workdir === workdirOf(repo, run)),
    run.id,
  )
  const log = join(ensureFolder(repo, run), 'driver.log')
  const output = openSync(log, 'w', 0o600)
  const [node, cli] = selfCommand()
  const child = spawn(node, [cli, 'drive', run.id], {
    cwd: repo.root,
    detached: true,
    stdio: ['ignore', output, output],
  })
  closeSync(output)
  while (!driverOf(repo, run.id) && child.exitCode === null && child.signalCode === null) await sleep(10)
  child.unref()
  if (child.exitCode === 2 && !driverOf(repo, run.id)) {
    throw new Refusal(`No driver could start. ${readFileSync(log, 'utf8').trim()}`, `Then: warpforge resume ${run.id}`)
  }
}
