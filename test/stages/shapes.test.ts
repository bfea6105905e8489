import { join } from 'node:path'
import { expect, test } from 'vitest'
import { approve, edit, finding, gate, reject, reply, write } from '../support/script.ts'
import { openRepo, put } from '../support/world.ts'
import { does } from './support.ts'

const withStages = (stages, scripts, options = {}) =>
  openRepo('calculator', scripts, { workflow: { stages }, ...options })
const reader = (id, more = {}) => ({ id, agent: id, edits: false, prompt: 'Look.', ...more })
const turns = (repo, ...agents) => agents.map((agent) => repo.world.prompts(agent).length)

test('readers go side by side, an editor waits for what it needs, and outputs stay text', async () => {
  const prompt = 'A: {{stages.api.output}} U: {{stages.ui.output}}'
  const repo = withStages(
    [
      { id: 'build', needs: ['api', 'ui'], prompt, checks: ['true'] },
      reader('api', { needs: [] }),
      reader('ui', { needs: [] }),
    ],
    { api: [gate('go'), reply('REST $& {{task_prompt}}')], ui: [gate('go'), reply('React')], coder: edit('done') },
  )
  const run = repo.run('--trust')
  await Promise.all([repo.world.prompted('api'), repo.world.prompted('ui')])
  expect(turns(repo, 'coder')).toEqual([0])
  repo.world.open('go')
  expect((await run).outcome).toBe('approved')
  expect(repo.world.prompts('coder')[0]).toContain('A: REST $& {{task_prompt}} U: React')
})

test('a stage that edits has the directory to itself, and a reader that edits is stopped', async () => {
  const repo = withStages([{ id: 'build', checks: ['true'] }, reader('scout', { needs: [] })], {
    coder: edit('done'),
    scout: [write('stray.txt', ''), reply('Seen.')],
  })
  const run = await repo.run('--trust')
  expect(repo.world.events('scout', 'session/prompt')[0].at).toBeGreaterThanOrEqual(
    repo.world.events('coder', 'turn ended')[0].at,
  )
  expect(run.question.kind).toBe('tree_changed')
  expect((await repo.answer(run, { answer: 'restore' })).outcome).toBe('approved')
  expect(repo.has('stray.txt')).toBe(false)
})

test('`when` picks stages, checks and reviewers, and the verdict names only what ran', async () => {
  const [db, web] = [{ changed: ['db/'] }, { changed: ['web/**'] }]
  const checks = [
    { run: 'echo migrate', when: db },
    { run: 'exit 7', when: web },
    { approval: 'Ship it?', when: { ...db, run: 'false' } },
    {
      review: {
        reviewers: [
          { agent: 'dba', when: db },
          { agent: 'designer', when: web },
        ],
      },
    },
  ]
  const repo = withStages(
    [{ id: 'build', checks }, reader('skipped', { when: web }), reader('notes', { when: { run: 'test -f db/1.sql' } })],
    {
      coder: edit('create', 'db/1.sql'),
      dba: approve(),
      designer: approve(),
      skipped: reply('No.'),
      notes: reply('Notes.'),
    },
  )
  const { outcome, reason } = await repo.run('--trust')
  expect([outcome, ...turns(repo, 'dba', 'designer', 'skipped', 'notes')]).toEqual(['approved', 1, 0, 0, 1])
  expect(reason).toMatch(/echo migrate.*dba/s)
  expect(reason).not.toMatch(/exit 7|designer|Ship it/)
})

test.each([
  ['every check is skipped', [{ id: 'build', checks: [{ run: 'true', when: { run: 'false' } }] }]],
  ['every reviewer is skipped', [{ id: 'build', checks: [{ review: { reviewers: [{ when: { run: 'false' } }] } }] }]],
  ['a stage edits after the last check', [{ id: 'build', checks: ['true'] }, { id: 'polish' }]],
])('a run is not approved when %s', async (_, stages) => {
  const repo = withStages(stages, { coder: [edit('one'), edit('two')] })
  expect(await repo.run('--trust')).toMatchObject({ outcome: 'unapproved', exitCode: 1 })
})

test('each stage has its own rounds and fixer, and a person can be a check', async () => {
  const repo = withStages(
    [
      {
        id: 'first',
        max_rounds: 2,
        checks: ['test -f mended'],
        fix: { agent: 'mender', prompt: 'Mend: {{findings}}' },
      },
      { id: 'second', max_rounds: 2, on_limit: 'finish', checks: [{ approval: 'Ship it?' }] },
    ],
    { coder: [edit('one'), edit('two'), edit('three')], mender: edit('', 'mended') },
  )
  const run = await repo.run('--trust')
  expect(run).toMatchObject({ round: 1, question: { kind: 'approval', text: expect.stringContaining('Ship it?') } })
  expect(repo.world.prompts('mender')).toEqual([expect.stringMatching(/Mend: .*test -f mended/s)])
  expect((await repo.answer(run, { answer: 'reject', note: 'Wrong colour' })).round).toBe(2)
  expect(repo.world.prompts('coder')[2]).toContain('Wrong colour')
  expect((await repo.answer(run, { answer: 'reject', note: 'Still wrong' })).outcome).toBe('unapproved')
})

test('with plan.approve, the plan.md that the person edited is the plan', async () => {
  const scripts = { coder: [reply('Use a loop.'), edit('done')], reviewer: approve() }
  const repo = openRepo('calculator', scripts, { workflow: { plan: { approve: true } } })
  const run = await repo.run()
  const plan = `.warpforge/runs/${run.id}/plan.md`
  expect([run.question.kind, repo.read(plan)]).toEqual(['approval', 'Use a loop.\n'])
  repo.write(plan, 'Use recursion.\n')
  await repo.warpforge('answer', run.id, 'approve')
  expect((await repo.reaches('finished')).outcome).toBe('approved')
  for (const prompt of [repo.world.prompts('coder')[1], repo.world.prompts('reviewer')[0]]) {
    expect(prompt).toContain('Use recursion.')
    expect(prompt).not.toContain('Use a loop.')
  }
})

test('test-first insists on tests that fail, and that the implementer leaves them alone', async () => {
  const failing = 'grep -q minus sum.js'
  const coder = [
    edit('true', 'test/run.sh'),
    edit(failing, 'test/run.sh'),
    edit('exit 0', 'test/run.sh'),
    does(`echo '${failing}' > test/run.sh && echo minus > sum.js`),
    approve(),
  ]
  const repo = openRepo('calculator', { coder }, { config: { test: 'sh test/run.sh' } })
  const { outcome, reason } = await repo.run('--workflow', 'test-first')
  expect([outcome, repo.read('test/run.sh')]).toEqual(['approved', `${failing}\n`])
  expect(repo.world.prompts('coder')[3]).toContain('Protected files were changed: test/run.sh')
  expect(reason).not.toContain('as expected')
  const [tester, , implementer] = repo.world.sessions('coder')
  expect(tester).not.toBe(implementer)
})

test('thorough has a plan approved, three reviewers, and an acceptor who is new each time', async () => {
  const panel = [approve(), approve(), approve()]
  const coder = [reply('Secret plan.'), edit('one'), panel, reject(finding('Half is missing.')), edit('two'), approve()]
  const repo = openRepo('calculator', { coder: coder.flat() }, { config: { checks: ['echo checked'] } })
  const run = await repo.run('--workflow', 'thorough')
  expect(run.question.kind).toBe('approval')
  expect(await repo.answer(run, { answer: 'approve' })).toMatchObject({
    outcome: 'approved',
    round: 2,
    reason: expect.stringContaining('echo checked'),
  })
  const [prompts, sessions] = [repo.world.prompts('coder'), repo.world.sessions('coder')]
  for (const focus of ['Correctness.', 'Security and data.', 'Tests and compatibility.']) {
    expect(prompts.slice(2, 5).filter((prompt) => prompt.includes(focus))).toHaveLength(1)
  }
  for (const turn of [5, 10]) {
    expect(prompts[turn]).toMatch(/Add subtraction/)
    expect(prompts[turn]).not.toMatch(/Secret plan|Wrote sum.js/)
    expect(sessions.filter((session) => session === sessions[turn])).toHaveLength(1)
  }
})

test("a global workflow runs without being trusted, until the project's hides it", async () => {
  const repo = openRepo('calculator', { coder: [edit('one'), edit('two')] })
  const workflow = (prompt, check) => ({ version: 2, name: 'Mine', stages: [{ id: 'build', prompt, checks: [check] }] })
  put(join(repo.world.home, 'workflows/thorough.yaml'), workflow('From home.', 'true'))
  expect((await repo.run('--workflow', 'thorough')).outcome).toBe('approved')
  repo.write('.warpforge/workflows/thorough.yaml', workflow('From the project.', { approval: 'Yes?' }))
  await repo.run('--workflow', 'thorough')
  expect(repo.world.prompts('coder')).toEqual([
    expect.stringContaining('From home.'),
    expect.stringContaining('From the project.'),
  ])
})

test('pause --now cancels the turns in flight, and resume takes them up in their sessions', async () => {
  const waits = [gate('never'), reply('Late.'), reply('Found.')]
  const repo = withStages(
    [
      reader('done'),
      reader('api'),
      reader('ui', { needs: ['done'] }),
      { id: 'build', needs: ['api', 'ui'], checks: ['true'] },
    ],
    { done: reply('Done.'), api: waits, ui: waits, coder: edit('done') },
  )
  const run = repo.run('--trust')
  await Promise.all([repo.world.prompted('api'), repo.world.prompted('ui')])
  await repo.warpforge('pause', '--now')
  expect(await run).toMatchObject({ status: 'paused', exitCode: 3 })
  expect(repo.world.events('api', 'session/cancel')).toHaveLength(1)
  expect((await repo.resume()).outcome).toBe('approved')
  expect(turns(repo, 'done', 'api', 'ui', 'coder')).toEqual([1, 2, 2, 1])
  expect(new Set(repo.world.sessions('ui')).size).toBe(1)
})
