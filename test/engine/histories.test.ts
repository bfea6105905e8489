import { expect, test } from 'vitest'
import { mergeConfigs } from '../../src/engine/config/merge.ts'
import { checksOnly } from '../../src/engine/run/create.ts'
import { dice } from './dice.ts'
import { History } from './history.ts'
import { randomWorkflow } from './workflows.ts'

const HISTORIES = Number(process.env.HISTORIES ?? 10_000)
const PER_WORKFLOW = 25

function randomSpec(d, workflow) {
  const { settings } = mergeConfigs('project', d.chance(15) ? { budget: { cost: 1 } } : {}, {})
  const reviewOnly = d.chance(15) && checksOnly(workflow).stages.length > 0
  const lead = { agent: 'lead' }
  return { task: 'Task', workflow: reviewOnly ? checksOnly(workflow) : workflow, settings, lead, reviewOnly }
}

test.each([1, 2])(
  'no random history of version %i workflows breaks the approval rule, a limit, or hangs',
  (version) => {
    const seen = new Set()
    const workflows = Array.from({ length: HISTORIES / 2 / PER_WORKFLOW }, (_, n) => randomWorkflow(dice(-n), version))
    for (let seed = 0; seed < HISTORIES / 2; seed++) {
      const d = dice(seed)
      const history = new History(d, randomSpec(d, workflows[seed % workflows.length]))
      try {
        history.play()
      } catch (cause) {
        const lines = [history.run.spec, ...history.events].map((one) => JSON.stringify(one))
        throw new Error(`Seed ${seed}: ${cause.message}\n${lines.join('\n')}`, { cause })
      }
      seen.add(history.run.ending.outcome)
      for (const { answer } of history.events) seen.add(answer)
    }
    // The histories have to reach what they are there to try.
    const answers = ['extend', 'waive', 'finish', 'retry', 'switch', 'skip', 'restore', 'keep', 'reject', 'deny']
    expect([...seen]).toEqual(expect.arrayContaining(['approved', 'unapproved', 'no_change', 'stopped', ...answers]))
  },
  600_000,
)
