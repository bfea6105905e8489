import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import { endFamily } from './family.ts'

export interface Supervised {
  child: ChildProcessWithoutNullStreams
  /** Settles once the process and all that it started have ended, and their output has been read. */
  ended: Promise<{ code: number | null; how: string }>
  end(): Promise<void>
}

/**
 * Waits as a small shell until the driver's end of the pipe closes, and only then becomes Node. Each line that it
 * reads is the full list of live process groups.
 */
const WATCHDOG = 'while read -r line; do groups=$line; done; exec "$0" -e "$1" "$2" $groups'
const AFTER_THE_DRIVER = `(${endFamily})([process.argv[1]], process.argv.slice(2).map(Number))`
/** A process that could not be found may hold the pipes open for ever. */
const DRAIN_MS = 500

/** Starts shell commands, and sees to it that nothing they start outlives them, or this process. */
export class Supervisor {
  /** Part of the name, not the value, so that a driver started by an agent adds its mark to the outer one. */
  private readonly variable = `WARPFORGE_FAMILY_${randomBytes(8).toString('hex')}`
  private readonly live = new Set<Supervised>()
  private watchdog?: ChildProcess
  private batch?: { marks: string[]; groups: number[]; done: Promise<void> }
  private started = 0
  private closed = false

  start(command: string, cwd: string, env: NodeJS.ProcessEnv = {}): Supervised {
    if (this.closed) throw new Error('The run is ending, so nothing more is started.')
    this.watchdog ??= this.startWatchdog()
    const member = `${++this.started}.`
    const child = spawn(command, {
      shell: true,
      cwd,
      env: { ...process.env, PWD: cwd, ...env, [this.variable]: member },
      detached: true,
    })
    child.stdin.on('error', () => {})
    let ending: Promise<void> | undefined
    const endAll = (): Promise<void> => {
      ending ??= this.endSoon(`${this.variable}=${member}`, child.pid)
      return ending
    }
    const drained = new Promise((resolve) => child.on('close', resolve))
    const ended = new Promise<Awaited<Supervised['ended']>>((resolve) => {
      child.on('error', ({ message }) => resolve({ code: null, how: `could not be started in ${cwd} (${message})` }))
      child.on('exit', (code, signal) =>
        resolve({ code, how: signal ? `was ended by ${signal}` : `exited with code ${code}` }),
      )
    }).then(async (exit) => {
      await endAll()
      this.live.delete(supervised)
      this.tellWatchdog()
      await Promise.race([drained, sleep(DRAIN_MS, undefined, { ref: false })])
      for (const stream of child.stdio) stream?.destroy()
      return exit
    })
    const supervised: Supervised = { child, ended, end: () => Promise.all([endAll(), ended]).then(() => {}) }
    this.live.add(supervised)
    this.tellWatchdog()
    return supervised
  }

  async close(): Promise<void> {
    this.closed = true
    await Promise.all([...this.live].map((supervised) => supervised.end()))
    this.watchdog?.kill('SIGKILL')
  }

  /** Families that are ended at one moment share their searches through the machine's processes. */
  private endSoon(mark: string, group?: number): Promise<void> {
    if (!this.batch) {
      const [marks, groups]: [string[], number[]] = [[], []]
      const done = nextTurn().then(() => {
        this.batch = undefined
        return endFamily(marks, groups)
      })
      this.batch = { marks, groups, done }
    }
    this.batch.marks.push(mark)
    if (group) this.batch.groups.push(group)
    return this.batch.done
  }

  private startWatchdog(): ChildProcess {
    const args = ['-c', WATCHDOG, process.execPath, AFTER_THE_DRIVER, `${this.variable}=`]
    const watchdog = spawn('/bin/sh', args, { cwd: '/', env: {}, detached: true, stdio: ['pipe', 'ignore', 'ignore'] })
    watchdog.stdin.on('error', () => {})
    watchdog.unref()
    return watchdog
  }

  private tellWatchdog(): void {
    this.watchdog?.stdin?.write(`${[...this.live].map(({ child }) => child.pid).join(' ')}\n`)
  }
}
