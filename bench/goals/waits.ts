// What a person waits for outside the loop.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { addFiles } from '../support/fixtures.ts'
import { amount, handovers, scaled, slowerHandover, takeTurns, until } from '../support/measure.ts'
import { now } from '../support/play.ts'
import { put, Sandbox } from '../support/sandbox.ts'
import { mebibytes } from '../support/table.ts'
import { answerFile, cli, warpforge } from '../tools/warpforge.ts'
import { type GoalCase, type Result, trialsOf } from './goal.ts'

const NODE = '`node -e 0`'

type Trials = Parameters<typeof takeTurns>[1]

/** Times a command, which has to print what it was asked for. */
async function timed(box: Sandbox, command: string[], expected = /^/): Promise<number> {
  const { ms, stdout } = await box.run(command)
  if (!expected.test(stdout)) throw new Error(`${command.join(' ')} did not print ${expected}`)
  return ms
}

async function againstNode(title: string, most: number, runs: number, trials: Trials): Promise<Result> {
  const box = new Sandbox()
  const figures = await takeTurns(3 * runs, { ...trials, [NODE]: () => timed(box, [process.execPath, '-e', '0']) })
  return { title, figures, goals: [{ against: NODE, most }] }
}

export const version: GoalCase = async ({ tools, runs }) => {
  const box = new Sandbox()
  const trials = trialsOf(tools, (tool) => timed(box, [...tool.cli, '--version'], /\d\.\d/))
  return [await againstNode('`--version`', 1.3, runs, trials)]
}

export const list: GoalCase = async (contest) => {
  const entries = scaled(1000, contest)
  const [ours, trials]: [Sandbox, Trials] = [new Sandbox(), {}]
  for (const tool of contest.tools) {
    const box = tool === warpforge ? ours : new Sandbox()
    const command = await tool.list(box, entries)
    trials[tool.name] = () => timed(box, command, /entry-\d/)
  }
  const only = (expected: RegExp, ...args: string[]) => trialsOf([warpforge], () => timed(ours, cli(...args), expected))
  const among = `with ${amount(entries)} runs`
  return [
    await againstNode(`\`list\` ${among}`, 4, contest.runs, trials),
    await againstNode(`\`show\` ${among}`, 4, contest.runs, only(/approved/i, 'show')),
    await againstNode(`completing a run's id ${among}`, 3, contest.runs, only(/entry-1/, '__complete', 'show', 'en')),
  ]
}

export const answer: GoalCase = async ({ runs }) => {
  const box = new Sandbox({ questions: 3 * runs + 1 })
  const { done } = box.start(warpforge.loop(box))
  let asked = 0
  async function saveAnswer(): Promise<number> {
    const file = await answerFile(box, ++asked)
    await sleep(200)
    const saved = now()
    put(file, 'answer: The left one.\n')
    await until('the next turn', () => box.turns()[asked])
    const ms = (box.turns()[asked]?.from ?? Number.NaN) - saved
    // What the driver does after that turn would slow the next trial.
    await sleep(200)
    return ms
  }
  const title = 'saving `answer.yaml`, until the agent has the prompt'
  const [result] = await Promise.all([againstNode(title, 4, runs, trialsOf([warpforge], saveAnswer)), done])
  return [result]
}

export const step: GoalCase = async (contest) => {
  const [box, files] = [new Sandbox(), scaled(100_000, contest)]
  addFiles(box, files)
  // Git reads each file again while it is as new as the index.
  await sleep(1100)
  box.git(['status'])
  let rounds = 0
  async function overhead(): Promise<number> {
    rounds += 4
    box.play({ rounds })
    await box.run(warpforge.loop(box))
    return slowerHandover(handovers(box.turns()))
  }
  const trials = { ...trialsOf([warpforge], overhead), '`git status`': () => timed(box, ['git', 'status']) }
  return [
    {
      title: `a step's overhead among ${amount(files)} files`,
      figures: await takeTurns(contest.runs, trials),
      goals: [{ against: '`git status`', most: 2 }],
    },
  ]
}

export const size: GoalCase = async ({ tools }) => {
  const onDisk = (folder: string): number => Number.parseInt(`${execFileSync('du', ['-sk', folder])}`, 10)
  const sizes = Object.fromEntries(tools.map((tool) => [tool.name, onDisk(tool.installed())]))
  const figures = { ...sizes, 'the limit': 10 * 1024 }
  return [{ title: 'installed size', figures, goals: [{ against: 'the limit', most: 1 }], show: mebibytes }]
}

export const idle: GoalCase = async () => {
  const box = new Sandbox({ questions: 1 })
  const { child, done } = box.start(warpforge.loop(box))
  const file = await answerFile(box, 1)
  const threads = `/proc/${child.pid}/task`
  const cpuMs = (): number =>
    readdirSync(threads).reduce(
      (sum, id) => sum + Number.parseInt(readFileSync(`${threads}/${id}/schedstat`, 'utf8'), 10) / 1e6,
      0,
    )
  // V8 tidies its heap in the first idle seconds.
  await sleep(15_000)
  const before = cpuMs()
  await sleep(10_000)
  const figures = { [warpforge.name]: cpuMs() - before, 'a clock tick': 10 }
  put(file, 'answer: The left one.\n')
  await done
  return [{ title: "a waiting driver's CPU time in 10 s", figures, goals: [{ against: 'a clock tick', most: 1 }] }]
}
