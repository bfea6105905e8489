import { expect, test } from 'vitest'
import { processesIn } from '../support/processes.ts'
import { approve } from '../support/script.ts'
import { CHOSEN } from './rig/agents.ts'
import { httpError, silence, thinkForever } from './rig/moves.ts'
import { rewriteSum } from './rig/parts.ts'
import { openRealRepo } from './rig/world.ts'

const open = (agent, config) =>
  openRealRepo(agent, { config, scripts: { reviewer: approve() }, review: { reviewers: [{ agent: 'reviewer' }] } })

// Most agents retry by themselves for minutes, so it is often one of these limits that ends the turn.
const LIMITS = { idle_timeout: '25s', turn_timeout: '30s' }

const FAULTS = {
  401: [httpError(401, 'Invalid API key'), /is not logged in/],
  // Codex has words of its own for it, and Qwen has none until it gives up.
  500: [httpError(500, 'Internal server error'), /server.error|Codex failed.*high demand|Qwen Code was silent/],
  silence: [silence(), /was silent for 25s/],
  'endless thinking': [thinkForever(), /had not finished its turn after 30s/],
}

async function failThenRetry(agent, [move, cause]) {
  const { repo, model, world } = await open(agent, LIMITS)
  model.script = () => move
  const run = await repo.run()
  expect.soft(run.question, agent).toMatchObject({ kind: 'failure', text: expect.stringMatching(cause) })
  expect.soft(processesIn(world.dir), agent).toEqual([])

  model.script = rewriteSum(repo, 'changed\n')
  const retried = await repo.answer(run, { answer: 'retry' })
  expect.soft(retried, agent).toMatchObject({ question: null, outcome: 'approved', round: 1 })
}

test.for(Object.keys(FAULTS))('%s: every agent fails with the cause, and a retry costs no round', async (fault) => {
  await Promise.all(CHOSEN.map((agent) => failThenRetry(agent, FAULTS[fault])))
})

async function waitOutLimit(agent) {
  // Qwen first mentions the limit once its own pauses have grown past 30 s, and a busy machine slows them all.
  const { repo, model } = await open(agent, { idle_timeout: '150s', budget: { time: '149s' } })
  model.script = () => httpError(429, 'Rate limit reached for requests')
  const { output, done } = repo.start(['run', 'Add subtraction', '--json'])
  await expect.poll(() => output.stderr, { message: agent, timeout: 200_000 }).toContain('Waiting: warpforge answer')
  expect(output.stderr).toContain('tries again by itself')
  model.script = rewriteSum(repo, 'changed\n')
  await expect.poll(() => output.stderr, { message: agent }).toContain('reviewer approves')
  expect(JSON.parse((await done).stdout), agent).toMatchObject({ outcome: 'approved', round: 1 })
}

test('429: the run waits and goes on by itself, within its round and its time budget', async () => {
  await Promise.all(CHOSEN.map(waitOutLimit))
})
