import { expect, test } from 'vitest'
import {
  afterwards,
  approve,
  block,
  edit,
  endTurn,
  finding,
  hang,
  print,
  reply,
  say,
  shell,
  sleep,
  write,
} from '../support/script.ts'
import { cast, transcript, wrapAgent } from './support.ts'

const NOTICE = "You've used up your monthly allowance. Buy more at https://example.com/billing"
const failureSaying = (words) => ({ kind: 'failure', text: expect.stringContaining(words) })

test("F01 an implementer's quota notice is a failure, not a summary", async () => {
  const repo = cast({ coder: reply(NOTICE) })
  expect(await repo.run()).toMatchObject({ exitCode: 3, question: failureSaying(NOTICE) })
  expect(repo.world.prompts('reviewer')).toEqual([])
})

test("F01 a reviewer's quota notice is a failure, and it is not asked again", async () => {
  const repo = cast({ reviewer: reply(NOTICE) })
  expect(await repo.run()).toMatchObject({ round: 1, question: failureSaying(NOTICE) })
  expect(repo.world.prompts('reviewer')).toHaveLength(1)
})

test('F02 a review that speaks of rate limits counts', async () => {
  const prose = 'Rate limit exceeded (HTTP 429) is handled in client.ts:421-429.'
  const repo = cast({ reviewer: reply(prose + block({ verdict: 'approve' })) })
  expect(await repo.run()).toMatchObject({ outcome: 'approved' })
})

test.for(['end_turn', 'refusal'])('F03a %s with an error only in _meta fails with that error', async (stopReason) => {
  const repo = cast({
    coder: [endTurn({ stopReason, _meta: { vendor: { error: { message: 'The gateway broke' } } } })],
  })
  expect((await repo.run()).question).toMatchObject(failureSaying('The gateway broke'))
  expect(repo.world.prompts('reviewer')).toEqual([])
})

test('F03b a turn without any update fails', async () => {
  const repo = cast({ coder: [write('sum.js', 'changed'), endTurn()] })
  expect((await repo.run()).question).toMatchObject(failureSaying('without a word'))
  expect(repo.world.prompts('reviewer')).toEqual([])
})

test('F04a a silent agent is ended at the idle limit, and its text is kept', async () => {
  const repo = cast({ coder: [say('First, '), say('second'), hang()] }, { config: { idle_timeout: '1500ms' } })
  const run = await repo.run()
  expect(run.question).toMatchObject(failureSaying('was silent for 1.5s'))
  expect(transcript(repo, run, '1-implement')).toContain('First, second')
  expect(repo.world.survivors()).toEqual([])
})

test('F04b steady updates outlast the idle limit', async () => {
  const steady = Array(45).fill([say('.'), sleep(100)])
  const repo = cast({ coder: [steady, edit('changed')] }, { config: { idle_timeout: '1500ms' } })
  expect(await repo.run()).toMatchObject({ outcome: 'approved' })
})

test('F05a the end of a verdict that arrives after end_turn is read, in its own turn', async () => {
  const verdict = block({ verdict: 'request_changes', findings: [finding('Arrived late')] })
  const late = [say(verdict.slice(0, 30)), afterwards(sleep(50), say(verdict.slice(30))), endTurn()]
  const repo = cast({ coder: [edit('one'), edit('two')], reviewer: [late, approve()] })
  const run = await repo.run()
  expect(run).toMatchObject({ outcome: 'approved', round: 2, findings: [{ description: 'Arrived late' }] })
  expect(repo.world.prompts('reviewer')).toHaveLength(2)
})

test('F05b an edit that the implementer makes during the review is not approved', async () => {
  const late = afterwards(shell('until [ -e ../reviewing ]; do sleep 0.02; done; echo late > late.js'))
  const repo = cast({
    coder: [late, edit('changed')],
    reviewer: [shell('touch ../reviewing; until [ -s late.js ]; do sleep 0.02; done'), approve()],
  })
  expect((await repo.run()).question).toMatchObject({ kind: 'tree_changed', text: expect.stringContaining('late.js') })
})

const rejecting = (description) => ({ verdict: 'request_changes', findings: [finding(description)] })
const SAMPLE = 'Use this:\n```js\nsum(1, 2)\n```\ninstead'

test.for([
  ['F06a bare JSON', 'Wrong', JSON.stringify(rejecting('Wrong'))],
  ['F06b a fence after prose', 'Wrong', `I read it.${block(rejecting('Wrong'))}`],
  ['F06c a fence with a code sample inside', SAMPLE, block(rejecting(SAMPLE))],
  [
    'F07 the block after a quoted approval',
    'Wrong',
    `I once said${block({ verdict: 'approve' })}but${block(rejecting('Wrong'))}`,
  ],
])('%s is a request for changes', async ([, description, text]) => {
  const repo = cast({ coder: [edit('one'), edit('two')], reviewer: [reply(text), approve()] })
  expect(await repo.run()).toMatchObject({ outcome: 'approved', round: 2, findings: [{ description }] })
  expect(repo.world.prompts('reviewer')).toHaveLength(2)
})

test('F08 noise on stdout is skipped and kept', async () => {
  const noise = ['Welcome!', '', '"ready"', ...[0, 1, 2].map((id) => JSON.stringify({ id, result: 'a log line' }))]
  const repo = cast({ coder: [noise.map(print), edit('changed')] })
  wrapAgent(repo, 'coder', (command) => `printf '%s\\n' ${noise.map((line) => `'${line}'`).join(' ')}; ${command}`)
  const run = await repo.run()
  expect(run.outcome).toBe('approved')
  for (const line of noise.filter(Boolean)) expect(transcript(repo, run, '1-implement').split(line)).toHaveLength(3)
})

test('an approval that a reviewer sends late, after an edit of its own, leaves no verdict', async () => {
  const late = afterwards(sleep(300), shell('echo mended > late.js'), say(block({ verdict: 'approve' })))
  const again = [shell('until [ -s late.js ]; do sleep 0.02; done'), approve()]
  const repo = cast({ coder: edit('changed'), reviewer: [late, endTurn(), again] })
  expect((await repo.run()).question).toBeTruthy()
  expect(repo.git('for-each-ref', 'refs/notes')).toBe('')
})
