// Commands whose cost could grow with the size of one run.
import { handovers, slowerHandover } from '../support/measure.ts'
import type { Play } from '../support/play.ts'
import { put, Sandbox } from '../support/sandbox.ts'
import { TASK } from '../tools/tool.ts'
import { answerFile, cli, configure, warpforge } from '../tools/warpforge.ts'
import type { Stopwatch, WideCase } from './stopwatch.ts'

/** The most that a workflow, or an answer, may grant. */
const ROUNDS_AT_ONCE = 5
const READERS = ['show', 'show --json', 'log', 'diff', 'report', 'report --format markdown', 'report --format github']

export const TRANSITION = 'a transition in the last rounds'

async function read(watch: Stopwatch, box: Sandbox, ...more: string[]): Promise<void> {
  const [{ id: RUN }] = JSON.parse((await box.run(cli('list', '--json'))).stdout)
  for (const line of [...READERS, ...more]) await watch.commands(box, { RUN })(line)
  await watch.tools(box, [], (call) => call('show_run'))
}

/** Times a run in a new repository, then all that reads it. */
async function runAndRead(watch: Stopwatch, play: Play, ...more: string[]): Promise<Sandbox> {
  const box = new Sandbox(play)
  configure(box)
  await watch.commands(box, { TASK })('run TASK')
  await read(watch, box, ...more)
  return box
}

export const rounds: WideCase = {
  unit: 'rounds',
  sizes: [10, 100],
  async measure(watch, size) {
    const batches = Math.ceil(size / ROUNDS_AT_ONCE)
    const box = new Sandbox({ rounds: batches * ROUNDS_AT_ONCE })
    async function extend(): Promise<void> {
      for (let question = 1; question < batches; question++) {
        put(await answerFile(box, question), { answer: 'extend', rounds: ROUNDS_AT_ONCE })
      }
    }
    await Promise.all([box.run(warpforge.loop(box)), extend()])
    // Neither stretch has a question in it, or the start of an agent.
    const gaps = handovers(box.turns())
    watch.add('a transition in the first rounds', slowerHandover(gaps.slice(1, 9)))
    watch.add(TRANSITION, slowerHandover(gaps.slice(-8)))
    await watch.repeat(() => read(watch, box))
  },
}

export const transcript: WideCase = {
  unit: 'MB of transcript',
  sizes: [5, 50],
  measure: (watch, size) => watch.repeat(() => runAndRead(watch, { rounds: 1, chatterBytes: size * 1e6 }, 'log RUN 1')),
}

export const diff: WideCase = {
  unit: 'changed files',
  sizes: [500, 5000],
  measure: (watch, files) =>
    watch.repeat(async () => {
      const box = await runAndRead(watch, { files }, 'review')
      box.commit()
      await watch.commands(box)('verify')
    }),
}
