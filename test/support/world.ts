// A throwaway home, with real repositories and scripted agents, around the built CLI.
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { stringify } from 'yaml'
import { CLI, PROJECT, SCRIPTED_AGENT } from './paths.ts'

export function put(path, content) {
  fs.mkdirSync(dirname(path), { recursive: true })
  fs.writeFileSync(path, typeof content === 'string' || content instanceof Uint8Array ? content : stringify(content))
}

export const isAlive = (pid) =>
  /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim())

export class World {
  dir = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'warpforge-test-')))
  home = join(this.dir, 'home/.warpforge')
  env = { PATH: process.env.PATH, LANG: 'C.UTF-8', HOME: join(this.dir, 'home'), GIT_CONFIG_NOSYSTEM: '1' }
  agents = []
  children = []

  /** Each script becomes an agent of that name in the user's configuration; `coder` leads. */
  constructor(scripts = {}, config = {}) {
    put(
      join(this.env.HOME, '.gitconfig'),
      '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
    )
    const agentTemplates = {}
    for (const [name, script] of Object.entries(scripts)) {
      put(join(this.dir, `${name}.script`), JSON.stringify(script.flat(3)))
      put(join(this.dir, `${name}.events`), '')
      agentTemplates[name] = { command: `"${process.execPath}" "${SCRIPTED_AGENT}" "${this.dir}" ${name}` }
      this.agents.push(name)
    }
    Object.assign(agentTemplates, config.agentTemplates)
    put(join(this.home, 'config.yaml'), { agent: 'coder', notify: 'true', ...config, agentTemplates })
    onTestFinished(() => this.close())
  }

  /** A committed copy of a folder in test/repos. Its default workflow is reviewed by the agent `reviewer`. */
  repo(fixture = 'calculator', { name = fixture, workflow = {}, review = {}, files = {}, init = [] } = {}) {
    const repo = new Repo(this, join(this.dir, name))
    fs.cpSync(join(PROJECT, 'test/repos', fixture), repo.dir, { recursive: true })
    const loop = { review: { reviewers: [{ agent: 'reviewer' }], ...review } }
    const document = { name: 'Under test', ...(workflow?.stages ? { version: 2 } : loop), ...workflow }
    if (workflow) repo.write('.warpforge/workflows/review-loop.yaml', document)
    for (const [path, content] of Object.entries(files)) repo.write(path, content)
    repo.git('init', '-q', ...init)
    repo.commit()
    return repo
  }

  /** What an agent was sent (by ACP method) or did (`start`, `response`, `turn ended`). */
  events(agent, event) {
    const lines = fs
      .readFileSync(join(this.dir, `${agent}.events`), 'utf8')
      .split('\n')
      .slice(0, -1)
    return lines.map((line) => JSON.parse(line)).filter((entry) => entry.event === event)
  }

  prompts = (agent) =>
    this.events(agent, 'session/prompt').map(({ prompt }) => prompt.map((b) => b.text ?? '').join('\n'))
  sessions = (agent) => this.events(agent, 'session/prompt').map(({ sessionId }) => sessionId)
  prompted = (agent, times = 1) => expect.poll(() => this.prompts(agent).length).toBeGreaterThanOrEqual(times)
  open = (gate) => put(join(this.dir, `${gate}.open`), '')
  survivors = () => this.agents.flatMap((agent) => this.events(agent, 'start').map(({ pid }) => pid)).filter(isAlive)

  close() {
    for (const child of this.children) child.kill('SIGKILL')
    for (const pid of this.survivors()) spawnSync('kill', ['-9', String(pid)])
    fs.rmSync(this.dir, { recursive: true, force: true, maxRetries: 10 })
  }
}

export class Repo {
  constructor(world, dir) {
    Object.assign(this, { world, dir })
  }

  write = (path, content) => put(join(this.dir, path), content)
  read = (path) => fs.readFileSync(join(this.dir, path), 'utf8')
  has = (path) => fs.existsSync(join(this.dir, path))
  git = (...args) =>
    execFileSync('git', args, { cwd: this.dir, env: this.world.env, encoding: 'utf8', stdio: 'pipe' }).trimEnd()

  commit(message = 'Change') {
    this.git('add', '--all')
    this.git('commit', '-q', '--allow-empty', '-m', message)
  }

  /** Starts the CLI. `output` grows as it prints, and `done` gives the exit code with all of it. */
  start(args, { env = {}, input = '' } = {}) {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: this.dir, env: { ...this.world.env, ...env } })
    this.world.children.push(child)
    if (input !== null) child.stdin.on('error', () => {}).end(input)
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text
      })
    }
    return { child, output, done: once(child, 'close').then(([code]) => ({ code, ...output })) }
  }

  /** Runs the CLI to its end: `{ code, stdout, stderr }`. */
  cli = (...args) => this.start(args).done

  /** Runs the CLI with `--json`, and gives what it printed. An object also gets `exitCode`. */
  async warpforge(...args) {
    const { code, stdout, stderr } = await this.cli(...args, '--json')
    if (!stdout) throw new Error(`warpforge ${args.join(' ')} exited with ${code}: ${stderr}`)
    const result = JSON.parse(stdout)
    return Array.isArray(result) ? result : { ...result, exitCode: code }
  }

  run = (...options) => this.warpforge('run', 'Add subtraction', '--no-wait', ...options)
  resume = (...args) => this.warpforge('resume', ...args, '--no-wait')

  /** Saves answer.yaml and drives the run on, in the foreground. */
  answer({ id }, fields) {
    this.write(`.warpforge/runs/${id}/answer.yaml`, fields)
    return this.resume(id)
  }

  /** Waits until a run has this status, and gives it in full. */
  async reaches(status) {
    const find = async () => (await this.warpforge('list')).find((run) => run.status === status)
    await expect.poll(find).toBeDefined()
    return this.warpforge('show', (await find()).id)
  }
}

/** A repository in a new world. `config` goes to the user's config.yaml, and the other options to `World.repo`. */
export function openRepo(fixture, scripts = {}, { config = {}, ...options } = {}) {
  return new World(scripts, config).repo(fixture, options)
}
