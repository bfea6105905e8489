import { expect, test } from 'vitest'
import {
  approve,
  ask,
  askToRun,
  edit,
  failTurn,
  finding,
  gate,
  reject,
  reply,
  request,
  resist,
  respondTo,
  write,
} from '../support/script.ts'
import { isAlive } from '../support/world.ts'
import { cast, OFFERS, rulings, wrapAgent } from './support.ts'

const offering = [respondTo('session/new', { result: OFFERS }), respondTo('session/set_model', { result: {} })]
const pinned = (model) => ({ review: { reviewers: [{ agent: 'reviewer', model }] } })
/** A fixer that asks, so that the run goes on in a new process between two reviews. */
const acrossRestart = [edit('one'), ask('Which way?'), edit('two')]

test('F09 file access is not offered, and an agent that tries it can go on', async () => {
  const repo = cast({ coder: [request('fs/read_text_file', { path: 'new.js' }), edit('new', 'new.js')] })
  expect(await repo.run()).toMatchObject({ outcome: 'approved' })
  expect(repo.world.events('coder', 'initialize')[0].clientCapabilities.fs?.readTextFile).toBeFalsy()
  expect(repo.world.events('coder', 'response')).toMatchObject([{ error: { code: -32601 } }])
})

test('F10a without a terminal, a permission request is answered by the policy', async () => {
  const onlyForGood = request('session/request_permission', {
    toolCall: { toolCallId: 'call', kind: 'execute', title: 'make' },
    options: [{ kind: 'allow_always', name: 'Always', optionId: 'always' }],
  })
  const coder = [askToRun('make'), askToRun('rm sum.js'), onlyForGood, edit('changed')]
  const repo = cast({ coder }, { config: { permissions: 'deny', allow: ['make'] } })
  expect(await repo.run()).toMatchObject({ outcome: 'approved' })
  expect(rulings(repo, 'coder')).toEqual(['allow_once', 'reject_once', 'cancelled'])
})

test('F10b an unknown method is answered with -32601', async () => {
  const repo = cast({ coder: [request('vendor/unheard_of', {}), edit('changed')] })
  expect(await repo.run()).toMatchObject({ outcome: 'approved' })
  expect(repo.world.events('coder', 'response')).toMatchObject([{ error: { code: -32601 } }])
})

test.for([
  ['F11a a loaded session', { result: OFFERS }, 1],
  ['F11b the new session after a failed load', { error: { code: -32002, message: 'Gone' } }, 2],
])('%s gets its mode and model before the prompt', async ([, loaded, sessions]) => {
  const reviewer = [offering, respondTo('session/load', loaded), reject(finding('Wrong')), approve()]
  const repo = cast({ coder: acrossRestart, reviewer }, pinned('large'))
  expect(await repo.answer(await repo.run(), { answer: 'This way' })).toMatchObject({ outcome: 'approved' })

  const { pid, at } = repo.world.events('reviewer', 'session/prompt')[1]
  const before = (method) => repo.world.events('reviewer', method).filter((one) => one.pid === pid && one.at <= at)
  expect(before('session/set_mode')).toMatchObject([{ modeId: 'read-only' }])
  expect(before('session/set_model')).toMatchObject([{ modelId: 'large' }])
  expect(new Set(repo.world.sessions('reviewer')).size).toBe(sessions)
})

test.for([
  ['F12a a model that is not on offer', 'huge', { result: {} }],
  ['F12b a model that is refused', 'large', { error: { code: -32602, message: 'Not on your plan' } }],
])('%s fails before any work, and is not on record', async ([, model, response]) => {
  const reviewer = [respondTo('session/set_model', response), offering, approve()]
  const repo = cast({ reviewer }, pinned(model))
  const { question } = await repo.run()
  expect(question).toMatchObject({ kind: 'failure', text: expect.stringContaining('it offers small, large') })
  expect(repo.world.prompts('coder')).toEqual([])
  expect((await repo.warpforge('show')).steps.filter((step) => step.model)).toEqual([])
})

test('F13 an approval in replayed history is no verdict', async () => {
  const reviewer = [reject(finding('Wrong')), reply('I had another look.'), reject(finding('Wrong'))]
  const repo = cast({ coder: acrossRestart, reviewer }, { review: { max_rounds: 2 } })
  expect(await repo.answer(await repo.run(), { answer: 'This way' })).toMatchObject({ question: { kind: 'limit' } })
  expect(repo.world.events('reviewer', 'session/load')).not.toEqual([])
  expect(repo.world.prompts('reviewer')).toHaveLength(3)
})

test.for([
  ['F14a finishes', edit('changed'), 0],
  ['F14b fails', [failTurn({ message: 'Broken' })], 3],
  ['F14c gets Ctrl-C', [gate('never'), edit('changed')], 130],
])('%s: neither a wrapper nor its stubborn child is left', async ([, turn, code]) => {
  const repo = cast({ coder: [resist(), write('../resisting', ''), turn] })
  wrapAgent(repo, 'coder', (command) => `echo $$ > ../wrapper; ${command}; true`)
  const { child, done } = repo.start(['run', 'Add subtraction', '--no-wait'])
  await expect.poll(() => repo.has('../resisting')).toBe(true)
  if (code === 130) child.kill('SIGINT')
  expect(await done).toMatchObject({ code })
  expect(repo.world.survivors()).toEqual([])
  expect(isAlive(repo.read('../wrapper').trim())).toBe(false)
})
