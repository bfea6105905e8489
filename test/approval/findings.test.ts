import { expect, test } from 'vitest'
import { cast } from '../agents/support.ts'
import { approve, block, edit, failTurn, finding, reject, reply, write } from '../support/script.ts'

const NEGATIVE = finding('Subtracting negative numbers gives the wrong sign')
const OVERFLOW = finding('Large inputs overflow', { line: 40 })
const PANEL = { reviewers: [{ agent: 'reviewer' }, { agent: 'second' }] }
const versions = (amount) => Array.from({ length: amount }, (_, n) => edit(`version ${n}`))
const dispute = (id) =>
  reply(`I disagree.${block({ responses: [{ id, status: 'disputed', reason: 'See the spec' }] })}`)
const statuses = ({ findings }) => findings.map(({ id, status }) => `${id} ${status}`)

test('findings are pooled: two wordings are one, and a high one blocks even beside an approval', async () => {
  const reworded = finding('The sign is wrong when subtracting negative operands', { line: 2, severity: 'critical' })
  const repo = cast(
    {
      coder: versions(3),
      reviewer: [reject(NEGATIVE), approve(), approve()],
      second: [approve(reworded), approve({ ...reworded, id: 'F1' }), approve()],
    },
    { review: PANEL },
  )
  const findings = [{ id: 'F1', status: 'fixed', severity: 'critical', reviewers: ['reviewer', 'second'] }]
  expect(await repo.run()).toMatchObject({ outcome: 'approved', round: 3, findings })
  expect(repo.world.prompts('coder')[1]).toMatch(/gives the wrong sign.*negative operands/s)
})

test('a finding is the same one when its file comes as an absolute path', async () => {
  const repo = cast({ coder: versions(2), reviewer: reject(NEGATIVE) }, { review: { max_rounds: 1 } })
  const run = await repo.run()
  repo.write('../reviewer.script', JSON.stringify(reject({ ...NEGATIVE, file: `${repo.dir}/sum.js` })))
  expect(await repo.answer(run, { answer: 'extend' })).toMatchObject({
    round: 2,
    findings: [{ id: 'F1', file: 'sum.js', status: 'open' }],
  })
})

test('low findings, and medium ones beside an approval, are advice that the summary gives', async () => {
  const repo = cast(
    {
      reviewer: reject(finding('The name is vague', { severity: 'nit' })),
      second: approve({ ...OVERFLOW, severity: 'medium' }),
    },
    { review: PANEL },
  )
  const { code, stdout } = await repo.cli('run', 'Add subtraction')
  expect(code).toBe(0)
  expect(stdout).toMatch(/no checks ran.*approved with notes.*advisory: F1.*vague.*advisory: F2.*overflow/s)
  expect(repo.world.prompts('coder')).toHaveLength(1)
})

test('a finding stays open when only others speak, and the verdict shows the abstention and the waiver', async () => {
  const repo = cast(
    { coder: versions(2), second: [reject(NEGATIVE), failTurn({ message: 'The line went dead' })] },
    { review: PANEL },
  )
  const run = await repo.answer(await repo.run(), { answer: 'skip' })
  expect(run).toMatchObject({ question: { text: expect.stringContaining('F1') }, findings: [{ status: 'open' }] })
  const { reason } = await repo.answer(run, { answer: 'waive', note: 'I checked it' })
  expect(reason).toMatch(/^Approved.*second: abstained.*Waived F1.*I checked it/s)
})

test('one finding is waived and not raised again; waiving the rest approves, on record', async () => {
  const repo = cast({ coder: versions(2), reviewer: reject(NEGATIVE, OVERFLOW) }, { review: { max_rounds: 1 } })
  const one = await repo.answer(await repo.run(), { answer: 'waive', findings: ['f2'], note: 'Inputs are small' })
  expect([one.question.kind, ...statuses(one)]).toEqual(['limit', 'F1 open', 'F2 waived'])
  const again = await repo.answer(one, { answer: 'extend' })
  expect(statuses(again)).toEqual(['F1 open', 'F2 waived'])
  expect(repo.world.prompts('coder')[1]).not.toContain('overflow')
  expect(repo.world.prompts('reviewer')[1]).toMatch(/Do not raise them again.*Inputs are small/s)
  const all = await repo.answer(again, { answer: 'waive', note: 'Never negative' })
  expect(all).toMatchObject({ exitCode: 0, outcome: 'approved' })
  expect(repo.world.prompts('reviewer')).toHaveLength(2)
  const note = repo.git('notes', '--ref=warpforge/verdicts', 'show', all.tree)
  expect(note).toMatch(/Waived F1: .*Never negative.*\nWaived F2: .*Inputs are small/)
})

test('a dispute that convinces the reviewer settles the finding', async () => {
  const repo = cast({ coder: [edit('one'), dispute('F1')], reviewer: [reject(NEGATIVE), approve()] })
  expect(await repo.run()).toMatchObject({ outcome: 'approved', findings: [{ status: 'fixed' }] })
  expect(repo.world.prompts('reviewer')[1]).toContain('disputes it: See the spec')
})

test('F19a a new finding in each round ends at the limit, where extend takes a note and finish is no approval', async () => {
  const reviewer = ['Zero fails', 'Fractions fail', 'Strings pass'].map((text) =>
    reject(finding(text, { severity: 'medium' })),
  )
  const repo = cast({ coder: versions(3), reviewer }, { review: { max_rounds: 1 } })
  const run = await repo.answer(await repo.run(), { answer: 'extend', rounds: 2, note: 'Leave the parser alone' })
  expect(run).toMatchObject({ round: 3, maxRounds: 3, question: { kind: 'limit' } })
  expect(repo.world.prompts('coder')[1]).toContain('Leave the parser alone')
  const ended = await repo.answer(run, { answer: 'finish' })
  expect(ended).toMatchObject({ exitCode: 1, outcome: 'unapproved' })
  expect(statuses(ended)).toEqual(['F1 fixed', 'F2 fixed', 'F3 open'])
})

test.for([
  ['F19b a fix that changes nothing', reply('Done.'), /changed nothing/, 'open'],
  ['a dispute that stands', [write('other.js', ''), dispute('F1')], /disputes F1/, 'disputed'],
  ['a tree that returns', [edit('two'), edit('one')], /went back/, 'open'],
])('%s asks at once, with rounds to spare', async ([, fixes, cause, status]) => {
  const repo = cast({ coder: [edit('one'), fixes], reviewer: reject(NEGATIVE) }, { review: { max_rounds: 5 } })
  const question = { kind: 'limit', text: expect.stringMatching(cause) }
  expect(await repo.run()).toMatchObject({ round: 2, question, findings: [{ id: 'F1', status }] })
  expect(repo.world.prompts('reviewer')).toHaveLength(2)
})

test('F20 an approval in the last round is an approval', async () => {
  const repo = cast({ coder: versions(2), reviewer: [reject(NEGATIVE), approve()] }, { review: { max_rounds: 2 } })
  expect(await repo.run()).toMatchObject({ outcome: 'approved', round: 2, maxRounds: 2, question: null })
})
