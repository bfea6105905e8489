import { expect, test } from 'vitest'
import { ok, refused, writeBrief } from '../notes/support.ts'
import { approve, edit, failTurn, finding, reject, respondTo, write } from '../support/script.ts'
import { openRepo } from '../support/world.ts'
import { handoff, inOrder } from './support.ts'

const fork = (repo, ...args) => repo.warpforge('fork', ...args, '--no-wait')

test('a fork is told the brief, then the facts, and is judged from the same base', async () => {
  const slots = { approach: 'By hand', decisions: 'No floats', ruledOut: 'BigInt', corrections: 'Keep sum' }
  const repo = openRepo(
    'calculator',
    {
      coder: [handoff({ goal: 'Outdated' }), handoff(slots), edit('draft')],
      other: [edit('better')],
      reviewer: [reject(finding('Wrong sign')), approve()],
    },
    { review: { max_rounds: 1 } },
  )
  const { world } = repo
  for (let i = 1; i <= 21; i++) repo.git('commit', '-q', '--allow-empty', '-m', `Subject ${i}.`)
  const first = await repo.run()
  expect(world.prompts('reviewer')[0]).not.toMatch(/session_handoff|No floats/)
  for (let i = 10; i < 70; i++) repo.write(`untracked/${i}`, '')

  const { stdout, stderr } = await ok(repo, 'fork', first.id, 'Go further', '--agent', 'other', '--json')
  expect(JSON.parse(stdout)).toMatchObject({ outcome: 'approved', task: 'Go further', base: first.base })
  expect(stderr).toMatch(/out of date.*61 changed files/)
  const [prompt] = world.prompts('other')
  expect(prompt).toMatch(
    inOrder(
      'take over existing work, without the conversation',
      "An agent's unchecked account",
      ...['Subtract exactly', 'By hand', 'No floats', 'BigInt', 'Keep sum', 'Test negative numbers', '</brief>'],
      ...['Branch: main', `Base: ${repo.git('rev-parse', 'HEAD')}`, 'Subject 21.', 'Subject 2.', 'sum.js'],
      ...['untracked/58\n- and 11 more', 'Wrong sign', 'Check the working tree', 'Go further'],
    ),
  )
  expect(prompt).not.toMatch(/Subject 1\.|Outdated/)
  expect(world.prompts('reviewer')[1]).toMatch(inOrder('Go further', 'earlier work', 'Add subtraction'))
})

test('a fork keeps, changes or leaves its group, and one that is refused makes none', async () => {
  const repo = openRepo('calculator', { coder: [edit('draft')], reviewer: [approve()] })
  await ok(repo, 'group', 'create', 'billing')
  const { id, workdir } = await repo.run('--group', 'billing', '--worktree')
  await writeBrief(repo, 'Written after the run')
  expect(await fork(repo, id)).toMatchObject({
    group: 'billing',
    task: 'Add subtraction',
    workdir,
    outcome: 'approved',
  })
  expect(repo.world.prompts('coder')[1]).toMatch(inOrder('No brief exists', 'Written after the run'))

  expect(await refused(repo, 'fork', id, '--new-group', 'tax', '--agent', 'nobody')).toContain('nobody')
  expect(await refused(repo, 'fork', id, '--new-group', 'tax', '--no-group')).toContain('at most one')
  expect(await refused(repo, 'fork', id, '--new-group', 'Billing')).toContain('already has')
  expect((await fork(repo, id, '--new-group', 'tax')).group).toBe('tax')
  expect((await fork(repo, id, '--no-group')).group).toBe(null)
  expect(repo.world.prompts('coder').slice(2).join()).not.toContain('Written after the run')
})

test('switch hands over the brief that a failed turn left', async () => {
  const coder = [write('half.js', ''), handoff({ decisions: 'No floats' }), failTurn({ message: 'Crashed' })]
  const repo = openRepo('calculator', { coder, other: [edit('done')], reviewer: [approve()] })
  const run = await repo.answer(await repo.run(), { answer: 'switch', agent: 'other' })
  expect(run.outcome).toBe('approved')
  expect(repo.world.prompts('other')[0]).toMatch(
    inOrder('take over', 'No floats', 'Branch: main', 'half.js', 'Check the working tree', 'Add subtraction'),
  )
  await fork(repo, run.id)
  expect(repo.world.prompts('other')[1]).toContain('No floats')
})

test('a session that cannot be loaded is replaced by one that has its brief', async () => {
  const coder = [respondTo('session/load', { error: { code: -32602, message: 'Gone' } }), handoff(), edit('draft')]
  const repo = openRepo('calculator', { coder, reviewer: [approve()] })
  await repo.resume((await repo.run()).id, '--note', 'Rename it')
  expect(repo.world.prompts('coder')[1]).toMatch(inOrder('take over', 'Subtract exactly', 'Rename it'))
})

test('a brief in a reply is never shown, and a refused one fails nothing', async () => {
  const coder = [handoff({ goal: 'x'.repeat(2001) }), handoff({ workflow: true }), edit('draft')]
  const repo = openRepo('calculator', { coder, reviewer: [approve()] })
  const { stderr } = await ok(repo, 'run', 'Add subtraction')
  const { stdout } = await ok(repo, 'show')
  expect(stdout).toMatch(inOrder('2001', 'in no group'))
  expect(stderr + stdout + JSON.stringify(await repo.warpforge('show'))).not.toContain('session_handoff')
})
