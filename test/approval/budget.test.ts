import { expect, test } from 'vitest'
import { cast } from '../agents/support.ts'
import { approve, endTurn, finding, reject, say, update, write } from '../support/script.ts'

/** A turn after which the session has cost this much in all. */
const paid = (text, amount) => [
  write('sum.js', text),
  say('Done.'),
  update({ sessionUpdate: 'usage_update', used: 1, size: 9, cost: { amount, currency: 'USD' } }),
  endTurn({ usage: { inputTokens: 100, outputTokens: 10, totalTokens: 110 } }),
]

test('tokens and cost add up by step and run, are never invented, and stop the run at its budget', async () => {
  const repo = cast(
    { coder: [paid('one', 0.75), paid('two', 1.25)], reviewer: [reject(finding('Negative numbers fail')), approve()] },
    { config: { budget: { cost: 1 } } },
  )
  const run = await repo.run()
  expect(run.question).toMatchObject({ kind: 'limit', text: expect.stringContaining('$1.25 of its cost budget of $1') })
  expect(run.usage).toMatchObject({ inputTokens: 200, outputTokens: 20, cost: 1.25 })
  expect(repo.world.prompts('reviewer')).toHaveLength(1)
  expect(await repo.answer(run, { answer: 'extend' })).toMatchObject({ outcome: 'approved', maxRounds: 3 })
  const { steps } = await repo.warpforge('show')
  expect(steps.map(({ usage }) => usage?.cost)).toEqual([0.75, undefined, 0.5, undefined])
  expect((await repo.cli('show')).stdout.match(/\w+ reports no cost/g)).toEqual(['reviewer reports no cost'])
})

test('a time budget asks before the next turn, and finishing there approves nothing', async () => {
  const repo = cast({}, { workflow: { budget: { time: '1ms' } } })
  const run = await repo.run()
  expect(run.question).toMatchObject({ kind: 'limit', choices: ['extend', 'finish', 'stop'] })
  const reason = expect.stringMatching(/time budget of 1ms\.$/)
  expect(await repo.answer(run, { answer: 'finish' })).toMatchObject({ exitCode: 1, outcome: 'unapproved', reason })
  expect(repo.world.prompts('reviewer')).toEqual([])
})
