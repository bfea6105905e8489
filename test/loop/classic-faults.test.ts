// Six ways in which review loops are known to go wrong.
import { expect, test } from 'vitest'
import { cast } from '../agents/support.ts'
import { approve, ask, block, edit, endTurn, finding, gate, reject, reply, respondTo } from '../support/script.ts'
import { isAlive } from '../support/world.ts'

test('classic fault 1: a request for changes without parseable findings is no success', async () => {
  const vague = reply(`Negative numbers are dropped.${block({ verdict: 'request_changes', findings: 'see above' })}`)
  const repo = cast(
    { coder: [edit('one'), edit('two')], reviewer: vague },
    { review: { max_rounds: 2, on_limit: 'finish' } },
  )
  expect(await repo.run()).toMatchObject({
    exitCode: 1,
    outcome: 'unapproved',
    findings: [{ severity: 'medium', status: 'open', description: 'Negative numbers are dropped.' }],
  })
  expect(repo.world.prompts('coder')[1]).toContain('Negative numbers are dropped.')
})

test('classic fault 2: one unreadable reviewer is asked once more, abstains, and does not fail the run', async () => {
  const repo = cast(
    { vague: reply('Looks good to me!') },
    { review: { reviewers: [{ agent: 'reviewer' }, { agent: 'vague' }] } },
  )
  const run = await repo.run()
  expect(run).toMatchObject({ outcome: 'approved', round: 1, reason: expect.stringContaining('vague: abstained') })
  const [first] = repo.world.sessions('vague')
  expect(repo.world.sessions('vague')).toEqual([first, first])
  expect(repo.world.prompts('vague')[1]).toContain('no verdict block')
})

test('classic fault 3: a session that died between rounds is replaced, and the new one is told everything', async () => {
  const repo = cast({
    coder: [edit('one'), gate('fix'), edit('two')],
    reviewer: [
      respondTo('session/load', { error: { code: -32002, message: 'No such session' } }),
      reject(finding('Negative numbers fail')),
      approve(),
    ],
  })
  const running = repo.run()
  await repo.world.prompted('coder', 2)
  const [{ pid }] = repo.world.events('reviewer', 'start')
  process.kill(pid, 'SIGKILL')
  await expect.poll(() => isAlive(pid)).toBe(false)
  repo.world.open('fix')
  expect(await running).toMatchObject({ outcome: 'approved', round: 2 })
  expect(new Set(repo.world.sessions('reviewer')).size).toBe(2)
  expect(repo.world.prompts('reviewer')[1]).toMatch(/Add subtraction.*-export const sum.*Negative numbers fail/s)
})

test('classic fault 4: a reviewer that cannot start is a question, before any work is paid for', async () => {
  const repo = cast({ spare: approve() }, { config: { agentTemplates: { reviewer: { command: 'no-such-agent' } } } })
  const run = await repo.run()
  expect(run).toMatchObject({ exitCode: 3, question: { kind: 'failure', text: expect.stringContaining('not found') } })
  expect(run.question.text.match(/reviewer/g)).toHaveLength(1)
  expect(repo.world.prompts('coder')).toEqual([])
  expect(repo.world.survivors()).toEqual([])
  expect(await repo.answer(run, { answer: 'switch', agent: 'spare' })).toMatchObject({ outcome: 'approved' })
})

test('classic fault 5: a restart in the last round does not make it round 3 of 2', async () => {
  const repo = cast(
    {
      coder: [edit('one'), edit('two')],
      reviewer: [reject(finding('Negative numbers fail')), gate('never'), endTurn(), reject(finding('Zero fails'))],
    },
    { review: { max_rounds: 2 } },
  )
  const { child, done } = repo.start(['run', 'Add subtraction'])
  await repo.world.prompted('reviewer', 2)
  child.kill('SIGKILL')
  await done
  expect(await repo.warpforge('show')).toMatchObject({ status: 'interrupted', round: 2 })
  expect(await repo.resume()).toMatchObject({ round: 2, maxRounds: 2, question: { kind: 'limit' } })
  expect(repo.world.prompts('reviewer')[2]).toContain('round 2 of 2')
  expect(repo.world.prompts('coder')).toHaveLength(2)
})

test('classic fault 6: people are shown prose, and never protocol JSON', async () => {
  const mended = reply(`I mended the sign.${block({ responses: [{ id: 'F1', status: 'fixed', reason: 'Done' }] })}`)
  const repo = cast({
    coder: [ask('Integers only?'), edit('one'), edit('two')[0], mended],
    reviewer: [reject(finding('Negative numbers fail')), reply('Fine now.\n{"verdict": "approve", "findings": []}')],
  })
  const run = await repo.run()
  repo.write(`.warpforge/runs/${run.id}/answer.yaml`, { answer: 'Yes' })
  const { stdout, stderr } = await repo.cli('resume')
  const timelines = [(await repo.cli('show')).stdout, repo.read(`.warpforge/runs/${run.id}/timeline.md`)]
  for (const text of timelines) expect(text).toMatch(/Integers only\?.*Negative numbers fail.*the sign.*Fine now/s)
  for (const text of [...timelines, stdout, stderr]) expect(text).not.toMatch(/[{}]|```/)
})
