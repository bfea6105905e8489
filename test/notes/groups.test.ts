import { renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { enterGroup, writeGroupBrief } from '../../src/driver/groups/briefs.ts'
import { openRepository } from '../../src/git/repository.ts'
import { groupNames } from '../../src/state/group-names.ts'
import { goals, ok, refused, withGroup, writeBrief } from './support.ts'

const PAGE = '.warpforge/groups/billing/brief.md'
const names = async (repo, ...options) => (await repo.warpforge('group', 'list', ...options)).map(({ name }) => name)

async function joined() {
  const [api, web] = await withGroup('api', 'web')
  await ok(web, 'group', 'join', 'billing', '--from', '../api')
  return [api, web]
}

test('a rename and an archiving made apart both reach every member, and deletion is final', async () => {
  const [api, web] = await joined()
  const offline = async (work) => {
    renameSync(api.dir, `${api.dir}.away`)
    await work()
    renameSync(`${api.dir}.away`, api.dir)
  }
  await offline(async () => expect((await ok(web, 'group', 'archive', 'billing')).stderr).toMatch(/local copy.*ago/))
  await ok(api, 'group', 'rename', 'billing', 'Invoices 2')
  expect(await web.warpforge('group', 'show', 'invoices 2')).toMatchObject({ name: 'Invoices 2', status: 'archived' })
  expect([await names(api), await names(api, '--archived')]).toEqual([[], ['Invoices 2']])
  expect([web.has(PAGE), web.has('.warpforge/groups/Invoices 2/brief.md')]).toEqual([false, true])
  await expect(enterGroup(await openRepository(api.dir), 'Invoices 2')).rejects.toThrow('archived')

  await ok(api, 'group', 'delete', 'Invoices 2')
  await offline(() => ok(web, 'group', 'reopen', 'Invoices 2'))
  await ok(web, 'sync')
  for (const repo of [api, web]) {
    expect((await groupNames(await openRepository(repo.dir))).size).toBe(0)
    expect(repo.has('.warpforge/groups/Invoices 2')).toBe(false)
    expect(repo.git('status', '--porcelain')).toBe('')
  }
})

test('bad names, unknown groups and briefs over the limit are refused', async () => {
  const [api, web] = await withGroup('api', 'web')
  expect(await refused(api, 'group', 'create', '../up')).toContain('cannot name a group')
  expect(await refused(api, 'group', 'create', 'Billing')).toContain('already has')
  expect(await refused(api, 'brief', 'show', 'biling')).toContain('Did you mean billing?')
  expect(await refused(web, 'group', 'join', 'tax', '--from', api.dir)).toContain('has no group tax')
  expect(await refused(api, 'group', 'share', 'billing', 'origin')).toContain('not a remote')
  const long = ['--goal', 'x'.repeat(2001), '--next-step', 'y']
  expect(await refused(api, 'brief', 'write', 'billing', ...long)).toMatch(/goal has 2001.*2000/)
  expect(await api.warpforge('brief', 'log', 'billing')).toEqual([])
  expect(web.git('for-each-ref', 'refs/notes', 'refs/warpforge')).toBe('')
})

test('a hand edit becomes one revision beside what it had not seen, and a broken one is left alone', async () => {
  const [api, web] = await joined()
  await writeBrief(api, 'First')
  api.write(PAGE, api.read(PAGE).replace('First', 'By hand').replaceAll('\n', ' \r\n'))
  await writeBrief(web, 'Meanwhile')
  expect(await Promise.all([goals(api), goals(api)])).toEqual(Array(2).fill(['By hand', 'Meanwhile']))
  expect(await api.warpforge('brief', 'log', 'billing')).toHaveLength(3)

  api.write(PAGE, '## Goal\nNo next step')
  expect((await writeBrief(api, 'Agreed')).stderr).toMatch(/brief.md is not taken up.*nextStep is blank/)
  expect(api.read(PAGE)).toBe('## Goal\nNo next step')
  rmSync(join(api.dir, '.warpforge/groups'), { recursive: true })
  expect(await goals(api)).toEqual(['Agreed'])
  expect(api.read(PAGE)).toContain('Agreed')
})

test('brief edit keeps a refused draft for the next edit', async () => {
  const [api] = await withGroup('api')
  const edit = (text) => api.start(['brief', 'edit', 'billing'], { env: { EDITOR: `printf '${text}' >>` } }).done
  expect((await edit('')).stdout).toContain('unchanged')
  expect(await edit('Ship it\\n')).toMatchObject({ code: 2, stderr: expect.stringContaining('goal is blank') })
  expect((await edit('## Goal\\nCents\\n')).code).toBe(0)
  expect(await api.warpforge('brief', 'show', 'billing')).toMatchObject({
    goal: 'Cents',
    nextStep: 'Ship it',
    author: 'human',
  })
})

test('a run supersedes only what it had read', async () => {
  const [api, web] = await joined()
  const git = await openRepository(web.dir)
  await writeBrief(api, 'Before </group_brief> the run')
  web.write('new.js', '')
  const { id, heads, briefing, warnings } = await enterGroup(git, 'billing')
  expect(briefing).toMatch(/<group_brief-2>\nWritten by the person \(repository api, branch main.*\n\nGoal: Before/)
  expect(warnings).toEqual([expect.stringContaining('1 changed file')])

  await writeBrief(api, 'Meanwhile')
  for (const goal of ['Halfway', 'From the run']) {
    await writeGroupBrief(git, id, { goal, nextStep: 'Review' }, { author: 'agent', run: 'r1', parents: heads })
  }
  expect(await goals(api)).toEqual(['From the run', 'Meanwhile'])
  expect(await api.warpforge('brief', 'log', 'billing')).toHaveLength(4)
})

test('a damaged or newer record does not take the others down', async () => {
  const [api, web] = await joined()
  await writeBrief(api, 'Intact')
  const ref = api.git('for-each-ref', '--format=%(refname)', 'refs/notes')
  api.git('notes', `--ref=${ref}`, 'add', '-m', 'not json', 'HEAD')
  api.git('notes', `--ref=${ref}`, 'add', '-m', '{"format":2}', 'HEAD^{tree}')
  api.git('notes', '--ref=warpforge/groups/broken', 'add', '-m', 'nothing', 'HEAD')
  await writeBrief(web, 'Still works')
  const { stdout, stderr } = await ok(api, 'brief', 'log', 'billing')
  expect(stdout).toMatch(/\* .*Still works\n- .*Intact/)
  expect(stderr).toContain('is damaged')
  expect(stderr).toContain('newer version')
  expect((await api.warpforge('group', 'list')).map(({ status }) => status)).toEqual(['open', 'unreadable'])
  await ok(api, 'sync')
})
