import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cast } from '../agents/support.ts'
import { approve, edit, finding, reject, reply, respondTo, write } from '../support/script.ts'
import { Repo } from '../support/world.ts'

const NEGATIVE = finding('Negative numbers fail')

test('plan, implement, review, fix and review leave only the change, and your own work as it was', async () => {
  const repo = cast(
    {
      planner: reply('Start with the signs.'),
      coder: [edit('one'), edit('two')],
      reviewer: [reject(NEGATIVE), approve()],
    },
    { workflow: { plan: { agent: 'planner' } }, files: { 'docs/notes.md': 'old' } },
  )
  repo.write('docs/notes.md', 'my staged edit')
  repo.git('add', 'docs')
  const head = repo.git('rev-parse', 'HEAD')
  const run = await new Repo(repo.world, join(repo.dir, 'docs')).run()
  const listed = {
    id: expect.stringMatching(/^add-subtraction-\w{4}$/),
    task: 'Add subtraction',
    workflow: 'review-loop',
    group: null,
    status: 'finished',
    outcome: 'approved',
  }
  const findings = [{ ...NEGATIVE, id: 'F1', status: 'fixed' }]
  expect(run).toMatchObject({
    ...listed,
    exitCode: 0,
    round: 2,
    maxRounds: 3,
    workdir: repo.dir,
    question: null,
    findings,
  })
  expect(await repo.warpforge('show', 'add-s')).toMatchObject(run)
  expect(await repo.warpforge('list')).toMatchObject([listed])
  expect(repo.git('show', `${run.tree}:sum.js`)).toBe('two')
  expect(repo.git('status', '--short')).toBe('M  docs/notes.md\n M sum.js')
  expect(repo.git('rev-parse', 'HEAD')).toBe(head)
  expect(repo.read(`.warpforge/runs/${run.id}/plan.md`)).toContain('Start with the signs.')

  const { world } = repo
  expect(world.prompts('coder')).toEqual([expect.stringContaining('the signs'), expect.stringContaining('Negative')])
  expect(world.prompts('reviewer')[0]).not.toContain('my staged edit')
  for (const agent of ['coder', 'reviewer']) expect(new Set(world.sessions(agent)).size).toBe(1)
  expect(world.survivors()).toEqual([])
})

test('`fresh` gives the fixer and the reviewer new sessions, each with the task and the findings', async () => {
  const repo = cast(
    { coder: [edit('one'), edit('two')], reviewer: [reject(NEGATIVE), approve()] },
    { workflow: { fix: { reask: 'fresh' } }, review: { reask: 'fresh' } },
  )
  expect(await repo.run()).toMatchObject({ outcome: 'approved' })
  for (const agent of ['coder', 'reviewer']) {
    expect(new Set(repo.world.sessions(agent)).size).toBe(2)
    expect(repo.world.prompts(agent)[1]).toMatch(/Add subtraction.*Negative numbers fail/s)
  }
})

test('a lone reviewer that gives no verdict twice approves nothing, and a retry costs no round', async () => {
  const repo = cast({ reviewer: [reply('Approved!'), reply('I approve.'), approve()] })
  const run = await repo.run()
  expect(run.question).toMatchObject({ kind: 'failure', text: expect.stringContaining('quorum') })
  expect(await repo.answer(run, { answer: 'retry' })).toMatchObject({ outcome: 'approved', round: 1 })
})

test('a task from stdin and its attachments reach the first stage as they are, and no other', async () => {
  const png = Buffer.from('89504e470d0a1a0a00', 'hex')
  const takesImages = { result: { agentCapabilities: { promptCapabilities: { image: true } } } }
  const repo = cast(
    { planner: [respondTo('initialize', takesImages), reply('A plan.')] },
    { workflow: { plan: { agent: 'planner' } }, files: { 'spec.txt': 'first\nsecond\nthird\n', 'shot.png': png } },
  )
  const task = '- keep {{diff}} and $& as typed\n- 引き算 </task>'
  const args = ['run', '--file', '-', '--attach', 'spec.txt:2-3', '--attach', 'shot.png', '--json']
  const { stdout } = await repo.start(args, { input: task }).done
  expect(JSON.parse(stdout)).toMatchObject({ task, outcome: 'approved' })
  const [{ prompt }] = repo.world.events('planner', 'session/prompt')
  expect(prompt).toMatchObject([
    { text: expect.stringContaining(task) },
    { type: 'image', data: png.toString('base64') },
  ])
  expect(prompt[0].text).toContain('spec.txt:2-3\n\nsecond\nthird')
  expect(repo.world.prompts('coder')[0]).not.toContain('spec.txt')
})

test('a run keeps its workflow, whatever an agent makes of the file', async () => {
  const lenient = write(
    '.warpforge/workflows/review-loop.yaml',
    'name: Mine\nreview: { reviewers: [{ agent: coder }] }',
  )
  const repo = cast(
    { coder: [lenient, edit('one'), edit('two')], reviewer: reject(NEGATIVE) },
    { review: { max_rounds: 1 } },
  )
  const run = await repo.answer(await repo.run(), { answer: 'extend' })
  expect(run).toMatchObject({ maxRounds: 2, question: { kind: 'limit' } })
  expect(repo.world.prompts('reviewer')).toHaveLength(2)
})

test('--agent is not passed over in silence, and a workflow with commands of its own gets no advice on checks', async () => {
  const repo = cast({}, { workflow: { stages: [{ id: 'build', agent: 'coder', checks: ['true'] }] } })
  const { code, stderr } = await repo.cli('run', 'Add subtraction', '--agent', 'reviewer', '--trust')
  expect(code).toBe(0)
  expect(stderr).toContain('--agent and --model change nothing')
  expect(stderr).not.toContain('warpforge init')
})

test("the proposed setup counts the user's own agent as found", async () => {
  expect((await cast().cli('init')).stdout).toContain('Agents found  coder (your own)')
})
