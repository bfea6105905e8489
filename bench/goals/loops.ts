// The whole loop, in each tool.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { takeTurns } from '../support/measure.ts'
import type { Play } from '../support/play.ts'
import { put, Sandbox } from '../support/sandbox.ts'
import { mebibytes } from '../support/table.ts'
import { REVIEWERS, type Tool } from '../tools/tool.ts'
import { BEST_PEER, type GoalCase, trialsOf } from './goal.ts'

const round = (verdict: string): string[] => ['coder write', ...REVIEWERS.map((name) => `${name} ${verdict}`)]
const EVERY_TURN = [...round('reject'), ...round('approve')].join(', ')

/** Fails unless the agents took exactly the loop's eight turns, in order. */
async function runLoop(tool: Tool, box: Sandbox, command = tool.loop(box)): Promise<number> {
  const { ms } = await box.run(command)
  const turns = box.turns().map(({ name, act }) => `${name} ${act}`)
  const [first, second] = [turns.slice(1, 4).sort(), turns.slice(5).sort()]
  const taken = [turns[0], ...first, turns[4], ...second].join(', ')
  if (taken !== EVERY_TURN) throw new Error(`${tool.name} took other turns than the loop's: ${turns.join(', ')}`)
  return ms
}

const timeLoops = (tools: Tool[], runs: number, play: Play) =>
  takeTurns(
    runs,
    trialsOf(tools, (tool) => runLoop(tool, new Sandbox(play))),
  )

export const loop: GoalCase = async ({ tools, runs }) => [
  {
    title: 'whole loop, instant agents',
    figures: await timeLoops(tools, runs, {}),
    goals: [{ against: BEST_PEER, most: 1 / 3 }],
  },
]

export const slow: GoalCase = async ({ tools, runs }) => {
  const [startMs, turnMs] = [1000, 500]
  return [
    {
      title: 'whole loop, agents that take 1 s to start and 0.5 s a turn',
      figures: { ...(await timeLoops(tools, runs, { startMs, turnMs })), 'the floor': startMs + 4 * turnMs },
      goals: [
        { against: BEST_PEER, most: 1 / 2 },
        { against: 'the floor', most: 1.2 },
      ],
    },
  ]
}

/** Of the tool's own process. getrusage would count the benchmark too, from before the exec. */
async function peakMemory(tool: Tool): Promise<number> {
  const box = new Sandbox()
  const [probe, status] = [join(box.home, 'probe.cjs'), join(box.home, 'status')]
  const save = `fs.writeFileSync(${JSON.stringify(status)}, fs.readFileSync('/proc/self/status'))`
  put(probe, `const fs = require('node:fs'); process.on('exit', () => ${save})`)
  await runLoop(tool, box, tool.loop(box).toSpliced(1, 0, '--require', probe))
  return Number(readFileSync(status, 'utf8').match(/VmHWM:\s*(\d+)/)?.[1])
}

export const memory: GoalCase = async ({ tools, runs }) => [
  {
    title: "the driver's peak memory in the loop",
    figures: await takeTurns(Math.ceil(runs / 2), trialsOf(tools, peakMemory)),
    goals: [{ against: BEST_PEER, most: 1 }],
    show: mebibytes,
  },
]
