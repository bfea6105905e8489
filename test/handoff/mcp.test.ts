import { expect, test } from 'vitest'
import { ok, refused, writeBrief } from '../notes/support.ts'
import { approve, ask, askToRun, edit, finding, gate, reject } from '../support/script.ts'
import { openRepo } from '../support/world.ts'
import { BRIEF, chat, offeredTo } from './support.ts'

const BRIEF_TOOLS = ['session_handoff', 'read_brief']

const reaches = (agent, run, fields) => expect.poll(() => agent.call('show_run', { run })).toMatchObject(fields)

test('a chat agent writes its own brief within the limits, and the next chat is given it', async () => {
  const repo = openRepo('calculator')
  const agent = await chat(repo)
  const write = (fields) => agent.call('session_handoff', { ...BRIEF, ...fields })
  expect((await agent.call('read_brief')).warnings).toEqual([expect.stringContaining('no brief')])
  const full = '😀'.repeat(2000)
  for (const [fields, cause] of [
    [{ goal: ' ' }, /goal is blank/],
    [{ approach: 7 }, /approach/],
    [{ ruled_out: 'A misspelt slot' }, /ruled_out/],
    [{ decisions: 'a\u001bb' }, /U\+001B/],
    [{ approach: `${full}!` }, /approach has 2001 .* 2000/],
    [{ goal: full, approach: full, decisions: full, ruledOut: full, nextStep: '!' }, /8001 .* 8000/],
    [{ workflow: true }, /in no group/],
  ]) {
    expect((await write(fields)).refused).toMatch(cause)
  }

  const results = await Promise.all(
    Array.from({ length: 41 }, (_, i) => write({ approach: `Try ${i}`, ruledOut: null })),
  )
  expect(results.filter(({ outcome }) => outcome === 'written')).toHaveLength(40)
  expect(results[40].refused).toContain('40 times')

  const head = repo.git('rev-parse', 'HEAD')
  repo.write('one.js', '')
  repo.commit()
  repo.write('two.js', '')
  expect((await agent.call('read_brief')).own).toEqual({
    ...BRIEF,
    approach: 'Try 39',
    author: 'agent',
    head,
    writtenAt: results[39].writtenAt,
    since: { commits: 1, files: 2 },
  })
  expect((await chat(repo)).instructions).toMatch(/1 commit here, 2 changed files.*unchecked account.*Try 39/s)
})

test("a member gets the group's brief on connecting, and replaces only what it has read", async () => {
  const repo = openRepo('calculator')
  expect(await refused(repo, 'mcp', '--group', 'billing')).toContain('no group billing')
  await ok(repo, 'group', 'create', 'billing')
  await writeBrief(repo, 'Move to cents')
  const agent = await chat(repo, ['--group', 'billing'])
  const write = (goal) => agent.call('session_handoff', { ...BRIEF, goal, workflow: true })
  const heads = async () => (await agent.call('read_brief')).group.briefs
  expect(agent.instructions).toMatch(/Written by the person.*Move to cents/s)

  await writeBrief(repo, 'Unseen')
  await write('First')
  await write('Second')
  expect((await heads()).map(({ goal }) => goal)).toEqual(['Second', 'Unseen'])
  await write('Joined')
  const [only, ...others] = await heads()
  expect([only.goal, only.author, only.head, others]).toEqual(['Joined', 'agent', undefined, []])

  await ok(repo, 'group', 'delete', 'billing')
  expect((await write('Too late')).refused).toContain('in no group')
})

test('a chat agent starts, lists, pauses, resumes, answers and stops runs', async () => {
  const coder = [gate('never'), edit('cut short'), ask('Which base?'), edit('done'), gate('never'), edit('again')]
  const repo = openRepo('calculator', { coder, reviewer: [approve()] })
  await ok(repo, 'group', 'create', 'billing')
  const agent = await chat(repo, ['--group', 'billing'])
  const runTools = ['start_run', 'list_runs', 'show_run', 'pause_run', 'resume_run', 'stop_run', 'answer_run']
  expect(await agent.tools()).toEqual([...BRIEF_TOOLS, ...runTools])

  const { id: run, ...started } = await agent.call('start_run', { task: 'Add subtraction' })
  expect(started).toMatchObject({ status: 'running', group: 'billing' })
  await repo.world.prompted('coder')
  await agent.call('pause_run', { run, now: true })
  await expect.poll(() => repo.world.survivors()).toEqual([])
  expect((await agent.call('list_runs')).runs).toMatchObject([{ id: run, status: 'paused', group: 'billing' }])
  await expect.poll(() => agent.call('resume_run', { run })).toHaveProperty('id')
  await reaches(agent, run, { question: { text: 'Which base?' } })
  expect((await agent.call('answer_run', { run, answer: 'Ten', question: 'q0' })).refused).toContain('not q0')
  await agent.call('answer_run', { run, answer: 'Ten' })
  await reaches(agent, run, { outcome: 'approved' })

  await expect.poll(() => agent.call('resume_run', { run, note: 'One more thing' })).toHaveProperty('id')
  expect(await agent.call('stop_run', { run })).toMatchObject({ outcome: 'stopped' })
  expect(repo.world.survivors()).toEqual([])
})

test('no agent grants a permission, waives a finding or answers an approval', async () => {
  const checks = [{ review: { reviewers: [{ agent: 'reviewer' }] } }, { approval: 'Ship it?' }]
  const repo = openRepo(
    'calculator',
    { coder: [askToRun('make deploy'), edit('draft')], reviewer: [reject(finding('Wrong sign'))] },
    { workflow: { stages: [{ id: 'implement', prompt: '{{task_prompt}}', max_rounds: 1, checks }] } },
  )
  const agent = await chat(repo)
  const { id: run } = await agent.call('start_run', { task: 'Add subtraction' })
  const refuses = async (kind, answers) => {
    await reaches(agent, run, { question: { kind } })
    for (const answer of answers)
      expect((await agent.call('answer_run', { run, answer, note: 'Fine' })).refused).toContain('Only a person')
  }
  await refuses('permission', ['allow', ' Allow_for_run '])
  await agent.call('answer_run', { run, answer: 'deny' })
  await refuses('limit', ['waive', 'WAIVE'])
  await ok(repo, 'answer', run, 'waive', '--note', 'Accepted')
  await refuses('approval', ['approve', 'reject'])
  await agent.call('stop_run', { run })
})

test("no agent grants trust, and one inside a run gets nothing from the person's settings", async () => {
  const repo = openRepo(
    'calculator',
    { coder: [edit('draft')], reviewer: [approve()] },
    { workflow: { checks: ['true'] } },
  )
  const agent = await chat(repo)
  expect((await agent.call('start_run', { task: 'Add' })).refused).toContain('not trusted')
  expect((await agent.call('start_run', { task: 'Add', trust: true })).refused).toContain('trust')
  expect((await agent.call('list_runs')).runs).toEqual([])
  await repo.cli('group', 'create', 'billing')
  const inside = await chat(repo, ['--group', 'billing'], { WARPFORGE_FAMILY_0: '1.' })
  expect([await inside.tools(), inside.instructions]).toEqual([[], undefined])
})

test("a run's editor gets only the brief tools, with one limit over all of its session's processes", async () => {
  const repo = openRepo('calculator', { coder: [gate('go'), ask('Go on?'), edit('done')], reviewer: [approve()] })
  const { world } = repo
  const running = repo.run()
  await world.prompted('coder')
  const agent = await offeredTo(world, 'coder')
  expect(await agent.tools()).toEqual(BRIEF_TOOLS)
  expect(world.prompts('coder')[0]).toContain('keep your handoff brief current')
  expect((await agent.call('session_handoff', { ...BRIEF, workflow: true })).refused).toContain('in no group')
  for (let i = 0; i < 39; i++) expect(await agent.call('session_handoff', BRIEF)).toMatchObject({ outcome: 'written' })
  world.open('go')

  const run = await repo.answer(await running, { answer: 'Yes' })
  expect(run.outcome).toBe('approved')
  const again = await offeredTo(world, 'coder', 'session/load')
  expect((await again.call('read_brief')).own).toMatchObject({ ...BRIEF, run: run.id, since: { files: 1 } })
  expect(await again.call('session_handoff', BRIEF)).toMatchObject({ outcome: 'written' })
  expect((await again.call('session_handoff', BRIEF)).refused).toContain('40 times')
  expect(world.events('reviewer', 'session/new').flatMap(({ mcpServers }) => mcpServers)).toEqual([])
})
