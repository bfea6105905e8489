// Kills one command again and again, each time in a fresh copy of its world, and requires the same end as without.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { belongings, expectSound } from '../faults/support.ts'
import { processesIn } from '../support/processes.ts'

const FULL = process.env.SWEEP === 'full'
const SEED = process.env.SWEEP_SEED ?? '1'
const RANDOM_KILLS = FULL ? 200 : 1
const POINTS_IN_SHORT = 4

/** Each change to a file, and both sides of each git command that changes a ref or a file. */
export const EVERY_WRITE = /^before \w+Sync |git .*\b(update-ref|fetch|push|checkout-index) /

const fraction = (draw) => createHash('sha256').update(`${SEED} ${draw}`).digest().readUInt32BE() / 2 ** 32

function isAlive(pid) {
  try {
    return !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ')
  } catch {
    return false
  }
}

class Sweep {
  slowestCleanUp = 0

  constructor(subject) {
    this.subject = subject
    this.world = subject.repo.world
    this.copy = `${this.world.dir}.copy`
    this.log = join(this.world.dir, 'kill.log')
    this.belongings = belongings(subject.repo)
    execFileSync('cp', ['-a', this.world.dir, this.copy])
    onTestFinished(() => rmSync(this.copy, { recursive: true }))
  }

  logged = (kind) =>
    readFileSync(this.log, { encoding: 'utf8', flag: 'a+' }).match(new RegExp(`(?<=^${kind} ).*`, 'gm')) ?? []

  async expectNoProcess() {
    const began = performance.now()
    const left = () => [...processesIn(this.world.dir), ...this.logged('process').filter(isAlive)]
    // Only the full sweep, which has the machine to itself, is held to the clock.
    await expect.poll(left, FULL ? { timeout: 2_000, interval: 10 } : {}).toEqual([])
    this.slowestCleanUp = Math.max(this.slowestCleanUp, performance.now() - began)
  }

  async attempt({ number, ms }) {
    const { repo, args, points, attend, recover, outcome } = this.subject
    rmSync(this.world.dir, { recursive: true })
    execFileSync('cp', ['-a', this.copy, this.world.dir])
    const env = {
      NODE_OPTIONS: `--require "${join(import.meta.dirname, 'kill-point.cjs')}"`,
      KILL_POINTS: points.source,
      KILL_NUMBER: number,
      KILL_LOG: this.log,
    }
    const leave = attend?.()
    try {
      const began = performance.now()
      const { child, done } = repo.start(args, { env })
      const timer = ms === undefined ? undefined : setTimeout(() => child.kill('SIGKILL'), ms)
      const { code, stderr } = await done
      const took = performance.now() - began
      clearTimeout(timer)
      if (code === null) {
        await this.expectNoProcess()
        await recover()
      } else expect(code, stderr).toBe(0)
      await this.expectNoProcess()
      expectSound(repo)
      expect(belongings(repo)).toBe(this.belongings)
      return { killed: code === null, took, outcome: await outcome() }
    } finally {
      leave?.()
    }
  }

  /** False if the command had ended by then. */
  async killAt(moment, expected) {
    try {
      const { killed, outcome } = await this.attempt(moment)
      expect(outcome).toEqual(expected)
      return killed
    } catch (error) {
      error.message = `Killed at ${JSON.stringify(moment)}, past "${this.logged('point').at(-1)}": ${error.message}`
      throw error
    }
  }
}

/**
 * `prepare` gives the `repo` and `args` to run, the `points` to kill at, how to `recover`, the `outcome` to compare with
 * what is `expected`, and perhaps a person who will `attend` until told to leave.
 */
export function sweep(name, prepare) {
  const options = { skip: process.platform !== 'linux', timeout: FULL ? 3_600_000 : 180_000 }
  test(`${name} ends the same wherever it is killed`, options, async () => {
    const subject = await prepare()
    const sweeper = new Sweep(subject)
    const { took, outcome } = await sweeper.attempt({})
    expect(outcome).toMatchObject(subject.expected)
    const points = sweeper.logged('point').length
    expect(points).toBeGreaterThan(20)

    const stride = FULL ? 1 : Math.ceil(points / POINTS_IN_SHORT)
    const kills = { points: 0, random: 0 }
    for (let number = Math.ceil(stride / 2); await sweeper.killAt({ number }, outcome); number += stride) kills.points++
    for (let draw = 0; kills.random < RANDOM_KILLS; draw++) {
      if (await sweeper.killAt({ ms: Math.round(fraction(draw) * took) }, outcome)) kills.random++
    }
    const cleanUp = `every process gone within ${Math.ceil(sweeper.slowestCleanUp)} ms`
    if (FULL) console.log(`${name}: ${kills.points} kills at points, ${kills.random} at random, ${cleanUp}`)
  })
}
