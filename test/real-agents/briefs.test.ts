import { expect, test } from 'vitest'
import { CHOSEN } from './rig/agents.ts'
import { callMcp, inOrder, text } from './rig/moves.ts'
import { openRealRepo } from './rig/world.ts'

const BRIEF = { goal: 'Subtract everywhere', nextStep: 'Call the new function from the client', workflow: true }

test.for(CHOSEN)("%s writes the group's brief over MCP, unasked, and a run elsewhere reads it", async (agent) => {
  const { repo: api, model, world } = await openRealRepo(agent)
  const client = world.repo('calculator', { name: 'client', review: { reviewers: [{ agent }] } })
  await api.cli('group', 'create', 'subtraction')
  await client.cli('group', 'join', 'subtraction', '--from', api.dir)

  model.script = inOrder(callMcp(agent, 'warpforge', 'session_handoff', BRIEF), text('Handed over.'))
  expect(await api.run('--group', 'subtraction')).toMatchObject({ question: null, outcome: 'no_change' })
  expect(model.requests.at(-1).results.join()).toContain('written')

  model.requests.length = 0
  model.script = inOrder(callMcp(agent, 'warpforge', 'read_brief', {}), text('Read it.'))
  const run = await client.run('--group', 'subtraction')
  expect(run).toMatchObject({ question: null, outcome: 'no_change' })
  expect(model.requests[0].prompt).toContain(BRIEF.nextStep)
  expect(model.requests[1].results.join()).toContain(BRIEF.nextStep)

  model.requests.length = 0
  expect(await client.resume(run.id, '--note', 'Read it again')).toMatchObject({ question: null })
  expect(model.requests[1].results.join(), 'in a loaded session').toContain(BRIEF.nextStep)
})
