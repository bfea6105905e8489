import { readFileSync } from 'node:fs'
import { setTimeout as wait } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { processesIn } from '../support/processes.ts'
import { approve, askToRun, edit, failTurn, flood, gate, hang, resist, say, shell, sleep } from '../support/script.ts'
import { cast } from './support.ts'

const onLinux = test.runIf(process.platform === 'linux')
const chunk = (kind) => ({ sessionUpdate: `agent_${kind}_chunk`, content: { type: 'text', text: '$TEXT' } })
const toolOutput = {
  sessionUpdate: 'tool_call',
  toolCallId: 'call',
  status: 'completed',
  content: [{ type: 'content', content: { type: 'text', text: '$TEXT' } }],
}

const STREAMED_MB = Number(process.env.STREAMED_MB ?? 150)

onLinux.for([
  ['thoughts', chunk('thought'), 10_000],
  ['tool output', toolOutput, 8_000_000],
])(`${STREAMED_MB} MB of %s leave the driver under 200 MB`, async ([, update, size], { annotate }) => {
  const repo = cast({
    coder: [flood(update, size, (STREAMED_MB * 1e6) / size), edit('changed')],
    reviewer: [gate('measured'), approve()],
  })
  const { child, done } = repo.start(['run', 'Add subtraction', '--no-wait'])
  await repo.world.prompted('reviewer')
  const peakMb = readFileSync(`/proc/${child.pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)[1] / 1000
  repo.world.open('measured')
  await annotate(`The peak was ${Math.round(peakMb)} MB.`)
  expect(peakMb).toBeLessThan(200)
  expect(await done).toMatchObject({ code: 0 })
})

test.for([
  ['one message', flood(chunk('thought'), 9 * 2 ** 20, 1), 'more than 8 MiB in one message'],
  ['a reply', flood(chunk('message'), 100_000, 5000), 'more than 4 million characters'],
])('%s past its limit fails the turn', async ([, tooMuch, cause]) => {
  const repo = cast({ reviewer: [tooMuch, approve()] })
  expect((await repo.run()).question).toMatchObject({ kind: 'failure', text: expect.stringContaining(cause) })
})

test('a busy agent is ended at the deadline of its turn', async () => {
  const endless = [Array(600).fill([say('.'), sleep(100)]), edit('changed')]
  const repo = cast({ coder: endless }, { config: { turn_timeout: '500ms' } })
  expect((await repo.run()).question.text).toContain('had not finished its turn after 500ms')
  expect(repo.world.survivors()).toEqual([])
})

const TIGHT = { idle_timeout: '3s', turn_timeout: '3s', budget: { time: '4s' } }

test('a machine that slept spends no limit', async () => {
  const repo = cast({ coder: [gate('awake'), edit('changed')] }, { config: TIGHT })
  const { child, done } = repo.start(['run', 'Add subtraction', '--no-wait'])
  await repo.world.prompted('coder')
  child.kill('SIGSTOP')
  await wait(4100)
  child.kill('SIGCONT')
  await wait(300)
  repo.world.open('awake')
  expect(await done).toMatchObject({ code: 0 })
})

test('a question spends no limit', async () => {
  const repo = cast({ coder: [askToRun('make'), edit('changed')] }, { config: TIGHT })
  const { done } = repo.start(['run', 'Add subtraction'])
  const { id } = await repo.reaches('waiting')
  await wait(4100)
  await repo.cli('answer', id, 'allow')
  expect(await done).toMatchObject({ code: 0 })
})

test('a usage limit is waited out, and spends neither a round nor the time budget', async () => {
  const coder = [failTurn({ message: 'Usage limit reached' }), edit('changed')]
  const repo = cast({ coder }, { config: TIGHT, review: { max_rounds: 1 } })
  expect(await repo.warpforge('run', 'Add subtraction')).toMatchObject({ outcome: 'approved', round: 1 })
  const [first, second] = repo.world.events('coder', 'session/prompt')
  expect(second.at - first.at).toBeGreaterThan(4000)
})

onLinux('nothing is left 2 s after the driver is killed, not even outside the process groups', async () => {
  const stubborn = `sh -c 'trap "" TERM; touch "$0"; sleep 60'`
  const strays = [`setsid ${stubborn} ../in-own-session &`, `env -i ${stubborn} ../without-environment &`]
  const repo = cast({ coder: [resist(), strays.map(shell), hang()] })
  const { child } = repo.start(['run', 'Add subtraction'])
  await expect.poll(() => repo.has('../in-own-session') && repo.has('../without-environment')).toBe(true)
  child.kill('SIGKILL')
  await expect.poll(() => processesIn(repo.dir), { timeout: 2000 }).toEqual([])
})
