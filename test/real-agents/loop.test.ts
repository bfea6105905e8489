import { join } from 'node:path'
import { expect, test } from 'vitest'
import { processesIn } from '../support/processes.ts'
import { CHOSEN } from './rig/agents.ts'
import { readFile } from './rig/moves.ts'
import { approval, isReview, rejection, rewriteSum } from './rig/parts.ts'
import { openRealRepo } from './rig/world.ts'

const SUM = 'export const sum = (a, b) => a + b\n'
const WRONG = `${SUM}export const subtract = (a, b) => b - a\n`
const RIGHT = `${SUM}export const subtract = (a, b) => a - b\n`
const RENAMED = RIGHT.replace('subtract', 'minus')
const SWAPPED = 'The operands are swapped'

/** The author is wrong at first. A `critic` judges by what its agent's own tool read, and other reviewers approve. */
const playLoop = (repo, critic) => (request) => {
  const { agent, prompt, results } = request
  if (isReview(request)) {
    if (results.length === 0) return readFile(join(repo.dir, 'sum.js'))
    return agent === critic && results[0].includes('b - a') ? rejection(SWAPPED) : approval
  }
  const content = prompt.includes('Call it minus') ? RENAMED : prompt.includes(SWAPPED) ? RIGHT : WRONG
  return rewriteSum(repo, content)(request)
}

test.for(CHOSEN)('%s: reject, fix, approve, then a resume in a new process', async (agent) => {
  const { repo, model, world } = await openRealRepo(agent, { config: { checks: ['node --test'] } })
  model.script = playLoop(repo, agent)

  const run = await repo.run()
  expect(run).toMatchObject({ question: null, outcome: 'approved', round: 2, exitCode: 0 })
  expect(run.findings).toMatchObject([{ description: SWAPPED, status: 'fixed' }])
  expect(run.usage.inputTokens).toBeGreaterThan(0)
  expect(repo.read('sum.js')).toBe(RIGHT)
  expect(processesIn(world.dir)).toEqual([])

  const resumed = await repo.resume(run.id, '--note', 'Call it minus')
  expect(resumed).toMatchObject({ question: null, outcome: 'approved', exitCode: 0 })
  expect(repo.read('sum.js')).toBe(RENAMED)
  const afterNote = model.requests.find((request) => !isReview(request) && request.prompt.includes('Call it minus'))
  expect(afterNote.earlier, 'the conversation from before the restart').toContain(SWAPPED)
  expect(repo.git('status', '--porcelain')).toBe(' M sum.js')
  expect(processesIn(world.dir)).toEqual([])
})

test.runIf(CHOSEN.length > 1)('a panel of mixed vendors, of which one objects', async () => {
  const panel = CHOSEN.slice(-4)
  const { repo, model } = await openRealRepo(CHOSEN[0], { review: { reviewers: panel.map((agent) => ({ agent })) } })
  model.script = playLoop(repo, panel.at(-1))

  expect(await repo.run()).toMatchObject({ question: null, outcome: 'approved', round: 2 })
  const { steps } = await repo.warpforge('show')
  const verdicts = steps.filter(({ review }) => review).map(({ agent, review }) => `${agent} ${review.verdict}`)
  expect(new Set(verdicts)).toEqual(new Set([...panel.map((id) => `${id} approve`), `${panel.at(-1)} request_changes`]))
  expect(repo.read('sum.js')).toBe(RIGHT)
})
