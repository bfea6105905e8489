// Commands whose cost could grow with the number of runs or of repositories.
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import which from 'which'
import { openRepository } from '../../src/git/repository.ts'
import { driverOf } from '../../src/state/driver-lock.ts'
import { addFiles } from '../support/fixtures.ts'
import { until } from '../support/measure.ts'
import { newFolder, Sandbox } from '../support/sandbox.ts'
import { TASK } from '../tools/tool.ts'
import { cli, configure, warpforge } from '../tools/warpforge.ts'
import type { Stopwatch, WideCase } from './stopwatch.ts'

const ENDLESS_MS = 600_000

async function driverLeaves({ dir }: Sandbox, id: string): Promise<void> {
  const repo = await openRepository(dir)
  await until(`the driver of ${id} to leave`, () => !driverOf(repo, id))
}

/** A run from its start to its removal, with each command that moves it on. */
async function byCommands(watch: Stopwatch, box: Sandbox): Promise<void> {
  const values = { TASK, RUN: '' }
  const command = watch.commands(box, values)
  const start = async (line: string, code?: number): Promise<void> => {
    values.RUN = JSON.parse(await command(`${line} --json`, code)).id
  }
  box.play({ rounds: 1, questions: 1 })
  await start('run TASK --no-wait', 3)
  box.play({ rounds: 1 })
  await command('answer RUN left')
  await driverLeaves(box, values.RUN)
  await command('resume RUN --note again')
  for (const line of ['list', 'list --json', 'show', 'log', 'diff', 'report', '__complete show en']) await command(line)
  await start('fork RUN')
  await command('review')
  await command('undo RUN')
  await command('dismiss RUN')
  box.commit()
  await start('run TASK --worktree')
  await command('apply RUN')
  box.commit()

  box.play({ turnMs: ENDLESS_MS })
  await start('run TASK --detach')
  await command('pause RUN --now')
  await driverLeaves(box, values.RUN)
  await command('stop RUN')
}

function byTools(watch: Stopwatch, box: Sandbox): Promise<void> {
  box.play({ questions: 1, turnMs: ENDLESS_MS })
  return watch.tools(box, [], async (call) => {
    const { id: run } = await call('start_run', { task: TASK })
    await until('the question', async () => JSON.parse((await box.run(cli('show', run, '--json'))).stdout).question)
    await call('list_runs')
    await call('show_run', { run })
    await call('answer_run', { run, answer: 'left' })
    await call('pause_run', { run, now: true })
    await driverLeaves(box, run)
    await call('resume_run', { run })
    await call('stop_run', { run })
  })
}

export const runs: WideCase = {
  unit: 'runs',
  sizes: [1000, 10_000],
  async measure(watch, size) {
    const box = new Sandbox()
    await warpforge.list(box, size)
    box.commit()
    await watch.repeat(async () => {
      await byCommands(watch, box)
      await byTools(watch, box)
      await watch.board(box)
      await watch.commands(box)('prune --older-than 0 --dry-run')
    })
    await watch.commands(box)('prune --older-than 0')
  },
}

export const repositories: WideCase = {
  unit: 'repositories of 20 runs',
  sizes: [5, 50],
  async measure(watch, size) {
    const here = new Sandbox()
    for (let made = 0; made < size; made++) await warpforge.list(new Sandbox({ rounds: 1 }, here.home), 20)
    await watch.repeat(async () => {
      await watch.commands(here)('list --all')
      await watch.board(here)
    })
  },
}

/** Commands that read no run. */
export const setup: WideCase = {
  unit: 'files',
  sizes: [1000, 10_000],
  measure: (watch, size) =>
    watch.repeat(async () => {
      const box = new Sandbox()
      addFiles(box, size)
      configure(box)
      // `doctor` would start the real agents that it finds.
      box.env.PATH = newFolder()
      for (const name of ['git', 'sh']) symlinkSync(which.sync(name), join(box.env.PATH, name))
      symlinkSync(process.execPath, join(box.env.PATH, 'node'))
      const workflows = ['list', 'show thorough', 'check', 'copy thorough'].map((words) => `workflow ${words}`)
      for (const line of ['--help', 'completion bash', ...workflows, 'init --yes', 'doctor', 'demo']) {
        await watch.commands(box)(line)
      }
    }),
}
