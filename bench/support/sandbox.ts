// A throwaway repository and home, and the processes that run there.
import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { stringify } from 'yaml'
import { now, type Play, type Turn } from './play.ts'

/** The benchmark runs as bundles in .cache/bench. */
export const BUNDLES = import.meta.dirname
export const PROJECT = join(BUNDLES, '../..')

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'warpforge-bench-')))
const running = new Set<ChildProcessWithoutNullStreams>()

process.on('SIGINT', () => process.exit(130))
process.on('exit', () => {
  for (const child of running) child.kill('SIGKILL')
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 })
})

export const newFolder = (): string => mkdtempSync(join(scratch, 'case-'))

export function put(path: string, content: string | object): void {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, typeof content === 'string' ? content : stringify(content), { mode: 0o755 })
}

export interface Ran {
  ms: number
  stdout: string
}

export class Sandbox {
  readonly home: string
  readonly dir = newFolder()
  private readonly log = join(newFolder(), 'turns')
  /** Nothing is inherited but PATH: NODE_OPTIONS or extra certificates would slow every start of Node. */
  readonly env: Record<string, string>

  constructor(play: Play = {}, home = newFolder()) {
    this.home = home
    this.env = {
      PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
      HOME: home,
      LANG: 'C.UTF-8',
      GIT_CONFIG_NOSYSTEM: '1',
      NO_UPDATE_NOTIFIER: '1',
    }
    this.play(play)
    put(join(home, '.gitconfig'), '[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n')
    this.git(['init', '-q', '-b', 'main'])
    this.commit()
  }

  /** Sets what the agents that start from now on do, and forgets the turns so far. */
  play(play: Play): void {
    this.env.BENCH_PLAY = JSON.stringify({ ...play, log: this.log })
    writeFileSync(this.log, '')
  }

  turns(): Turn[] {
    const lines = readFileSync(this.log, 'utf8').split('\n').slice(0, -1)
    return lines.map((line) => JSON.parse(line))
  }

  git(args: string[], input?: string): string {
    return execFileSync('git', args, { cwd: this.dir, env: this.env, input, encoding: 'utf8' }).trim()
  }

  commit(): void {
    this.git(['add', '--all'])
    this.git(['commit', '-q', '--allow-empty', '-m', 'Change'])
  }

  /** `done` fails on any other exit code than the expected ones, so that no failure passes for a fast result. */
  start([program = '', ...args]: string[], codes = [0]) {
    const from = now()
    const child = spawn(program, args, { cwd: this.dir, env: this.env })
    running.add(child)
    child.stdin.end()
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []]
    child.stdout.on('data', (chunk) => stdout.push(chunk))
    child.stderr.on('data', (chunk) => stderr.push(chunk))
    const done = once(child, 'close').then(([code]): Ran => {
      const ms = now() - from
      running.delete(child)
      if (codes.includes(code)) return { ms, stdout: Buffer.concat(stdout).toString() }
      throw new Error(
        `${args.join(' ')} exited with ${code}:\n${Buffer.concat([...stdout, ...stderr]).subarray(-2000)}`,
      )
    })
    return { child, done }
  }

  run = (command: string[], codes?: number[]): Promise<Ran> => this.start(command, codes).done
}
