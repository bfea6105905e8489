import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { copyRun } from '../support/fixtures.ts'
import { until } from '../support/measure.ts'
import { newFolder, PROJECT, put, type Sandbox } from '../support/sandbox.ts'
import { npm } from './install.ts'
import { quoted, REVIEWERS, ROLES, scripted, TASK, type Tool } from './tool.ts'

export const cli = (...args: string[]): string[] => [process.execPath, join(PROJECT, 'bin/warpforge.cjs'), ...args]

/** With `agent`, that known agent takes every role. */
export function configure({ home }: Sandbox, agent?: string): void {
  const agentTemplates = Object.fromEntries(ROLES.map((role) => [role, { command: quoted(scripted(role)) }]))
  put(join(home, '.warpforge/config.yaml'), { agent: agent ?? 'coder', agentTemplates, notify: 'true' })
  put(join(home, '.warpforge/workflows/review-loop.yaml'), {
    name: 'Benchmark',
    review: { max_rounds: 5, reviewers: REVIEWERS.map((role) => ({ agent: agent ?? role })) },
  })
}

/** Waits until the only run of a repository has put its question with this number. Gives the path of answer.yaml. */
export async function answerFile({ dir }: Sandbox, question: number): Promise<string> {
  const runs = join(dir, '.warpforge/runs')
  const find = (): string | undefined =>
    (existsSync(runs) ? readdirSync(runs) : [])
      .map((name) => join(runs, name, 'answer.yaml'))
      .find((path) => existsSync(path) && readFileSync(path, 'utf8').includes(`question: q${question}-`))
  await until(`question ${question}`, find)
  return `${find()}`
}

export const warpforge: Tool = {
  name: 'Warpforge',
  cli: cli(),
  loop(box) {
    configure(box)
    return cli('run', TASK)
  },
  async list(box, entries) {
    await box.run(warpforge.loop(box))
    await copyRun(box, entries - 1)
    return cli('list')
  },
  installed() {
    const folder = newFolder()
    const tarball = `${npm('pack', PROJECT, '--pack-destination', folder).trim().split('\n').at(-1)}`
    npm('install', '--prefix', folder, join(folder, tarball))
    return join(folder, 'node_modules')
  },
}
