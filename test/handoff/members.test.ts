import { renameSync } from 'node:fs'
import { expect, test } from 'vitest'
import { amendForEnding } from '../../src/engine/groups/ending.ts'
import { bare, goals, ok, refused, serve, writeBrief } from '../notes/support.ts'
import { approve, ask, edit, gate } from '../support/script.ts'
import { World } from '../support/world.ts'
import { BRIEF, handoff, offeredTo } from './support.ts'

async function twoMembers(coder) {
  const world = new World({ coder, reviewer: [approve()] })
  const [api, web] = ['api', 'web'].map((name) => world.repo('calculator', { name, files: { name } }))
  await ok(api, 'group', 'create', 'billing')
  await ok(web, 'group', 'join', 'billing', '--from', api.dir)
  return { world, api, web }
}

const brief = (repo) => repo.warpforge('brief', 'show', 'billing')
const members = async (repo, group = 'billing') =>
  (await repo.warpforge('group', 'show', group)).members.map(({ repository, status }) => `${repository} ${status}`)

test("the home hears each status, and a run's end adds to what a person wrote meanwhile", async () => {
  const { world, api, web } = await twoMembers([gate('go'), ask('Which base?'), edit('done')])
  await writeBrief(api, 'Move to cents')
  const running = web.run('--group', 'billing')
  await expect.poll(() => members(api)).toEqual(['web running'])
  world.open('go')
  const run = await running
  expect(await members(api)).toEqual(['web waiting'])

  await writeBrief(api, 'Move to cents, not floats', '--approach', 'API first')
  await ok(web, 'stop', run.id)
  expect(await members(api)).toEqual(['web stopped'])
  await web.resume(run.id, '--note', 'Base ten')
  expect(await members(api)).toEqual(['web approved'])
  expect(await brief(api)).toMatchObject({
    goal: 'Move to cents, not floats',
    approach: `API first\n\n- [Run ${run.id} in web ended: approved] Task: Add subtraction | Done: Wrote sum.js.`,
    nextStep: 'Go on',
    concurrent: [],
  })
  expect((await ok(api, 'brief', 'show', 'billing')).stdout).toMatch(
    /by the person \(repository api.*agents' unchecked lines/,
  )
})

test("what an agent writes, by tool or in its reply, reaches another repository's run", async () => {
  const fromReply = handoff({ goal: 'From the reply', workflow: true })
  const { world, api, web } = await twoMembers([gate('go'), edit('one'), fromReply, edit('two')])
  const running = web.run('--group', 'billing')
  await world.prompted('coder')
  await writeBrief(api, 'Unseen')
  await (await offeredTo(world, 'coder')).call('session_handoff', { ...BRIEF, goal: 'From the tool', workflow: true })
  world.open('go')
  await running
  expect(await goals(api)).toEqual(['From the tool', 'Unseen'])

  await api.run('--group', 'billing')
  expect(world.prompts('coder')[1]).toMatch(/From the tool.*Unseen/s)
  expect(await goals(web)).toEqual(['From the reply'])
})

test('a home out of reach or a full brief fails no run, and sync catches up', async () => {
  const { api, web } = await twoMembers([edit('one'), edit('two')])
  renameSync(api.dir, `${api.dir}.away`)
  expect((await ok(web, 'run', 'Add subtraction', '--group', 'billing')).stderr).toContain('local copy')
  expect((await ok(web, 'show')).stdout).toContain('has not heard')
  renameSync(`${api.dir}.away`, api.dir)
  await ok(web, 'sync')
  expect(await brief(api)).toMatchObject({ goal: 'Add subtraction', author: 'agent' })

  const approach = 'x'.repeat(2000)
  await writeBrief(api, 'Full', '--approach', approach)
  expect((await web.run('--group', 'billing')).outcome).toBe('approved')
  expect((await ok(web, 'show')).stdout).toContain('no room')
  expect(await brief(api)).toMatchObject({ approach, author: 'human' })
  expect(await members(api)).toEqual(['web approved', 'web approved'])
})

test('a run waits for a silent home only once', async () => {
  const { world, api } = await twoMembers([edit('done')])
  const remote = bare(world)
  await ok(api, 'group', 'share', 'billing', remote.dir)
  let requests = 0
  api.git('config', `url.http://${await serve(() => requests++)}.insteadOf`, remote.dir)
  expect((await api.run('--group', 'billing')).outcome).toBe('approved')
  expect(requests).toBe(1)
  expect(api.read('.warpforge/groups/billing/brief.md')).toContain('ended: approved')
})

test('sync reports a run whose driver was killed', async () => {
  const { api, web } = await twoMembers([gate('never'), edit('done')])
  const { child, done } = web.start(['run', 'Add subtraction', '--group', 'billing'])
  await expect.poll(() => members(api)).toEqual(['web running'])
  child.kill('SIGKILL')
  await done
  await ok(web, 'sync')
  expect(await members(api)).toEqual(['web interrupted'])
})

test('a run is added, moved, removed and freed', async () => {
  const { api, web } = await twoMembers([edit('done')])
  const { id } = await web.run()
  const groupOfRun = async () => (await web.warpforge('show')).group
  expect(await refused(web, 'group', 'remove', id)).toContain('in no group')
  await ok(web, 'group', 'add', 'billing', id)
  expect([await groupOfRun(), await members(api)]).toEqual(['billing', ['web approved']])

  await ok(web, 'group', 'create', 'tax')
  expect((await ok(web, 'group', 'add', 'tax', id)).stdout).toContain('no longer in billing')
  expect(await members(api)).toEqual([])
  await ok(web, 'group', 'remove', id)
  expect([await groupOfRun(), await members(web, 'tax')]).toEqual([null, []])
  await ok(web, 'group', 'archive', 'tax')
  expect(await refused(web, 'group', 'add', 'tax', id)).toContain('archived')

  await ok(web, 'group', 'add', 'billing', id)
  await ok(api, 'group', 'delete', 'billing')
  await ok(web, 'sync')
  expect(await groupOfRun()).toBe(null)
  expect(await web.warpforge('fork', id, '--no-wait')).toMatchObject({ group: null, outcome: 'approved' })
})

test("runs' lines make room for newer ones, and versions that differ only in them are joined", () => {
  const ended = (id) => ({
    id,
    spec: { task: 'Line\u001b\n'.repeat(99), workflow: { stages: [] } },
    ending: { outcome: 'approved' },
  })
  const after = (heads, id) => ({ ...amendForEnding(heads, ended(id), 'web').slots, revision: id, author: 'agent' })
  const start = { ...BRIEF, approach: 'By hand', revision: 'start', author: 'human' }
  const apart = { ...start, goal: 'Another', revision: 'apart' }
  const joined = amendForEnding([after([start], 'b'), apart, after([start], 'a')], ended('c'), 'web')
  expect(joined.parents).toEqual(['b', 'a'])
  expect(joined.slots.approach.match(/Run \w+/g)).toEqual(['Run a', 'Run b', 'Run c'])

  let head = start
  for (let i = 0; i < 30; i++) head = after([head], `r${i}`)
  expect(head).toMatchObject({ ...BRIEF, approach: expect.stringMatching(/^By hand\n\n- \[Run r22 .*Run r29 /s) })
})
