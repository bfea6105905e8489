import { chmodSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeGroupBrief } from '../../src/driver/groups/briefs.ts'
import { openRepository } from '../../src/git/repository.ts'
import { isAlive } from '../support/world.ts'
import { bare, goals, ok, refused, serve, withGroup, writeBrief } from './support.ts'

test('F24: three unrelated repositories that each write 20 times at once converge', async () => {
  const repos = await withGroup('api', 'web', 'infra')
  const remote = bare(repos[0].world)
  await ok(repos[0], 'group', 'share', 'billing', remote.dir)
  for (const repo of repos.slice(1)) await ok(repo, 'group', 'join', 'billing', '--from', remote.dir)
  const twenty = async (repo, which) => {
    const git = await openRepository(repo.dir)
    const write = (_, n) =>
      writeGroupBrief(git, 'billing', { goal: `${which}-${n}`, nextStep: 'Go' }, { author: 'human' })
    await Promise.all(Array.from({ length: 20 }, write))
  }
  await Promise.all(repos.map(twenty))
  await Promise.all(repos.map((repo) => ok(repo, 'sync')))
  const logs = await Promise.all(repos.map((repo) => repo.warpforge('brief', 'log', 'billing')))
  expect(new Set(logs[0].map(({ goal }) => goal)).size).toBe(60)
  expect(logs).toEqual(Array(3).fill(logs[0]))
  await writeBrief(repos[1], 'Agreed')
  expect(await goals(repos[2])).toEqual(['Agreed'])
}, 180_000)

test('F28: members follow a group to where it is shared, and it goes nowhere else', async () => {
  const [api, web, infra] = await withGroup('api', 'web', 'infra')
  const [origin, team] = [bare(api.world), bare(api.world, 'team.git')]
  for (const repo of [api, web]) repo.git('remote', 'add', 'origin', origin.dir)
  for (const repo of [web, infra]) await ok(repo, 'group', 'join', 'billing', '--from', api.dir)
  await ok(web, 'group', 'share', 'billing', '../team.git')
  await writeBrief(infra, 'Followed')
  await ok(api, 'sync', 'origin')
  rmSync(api.dir, { recursive: true })
  expect(await goals(web)).toEqual(['Followed'])
  expect((await infra.warpforge('group', 'show', 'billing')).home).toBe(team.dir)
  expect(origin.git('for-each-ref')).toBe('')
})

test('what a member wrote before it heard of a move does not go to the former home', async () => {
  const [api, web] = await withGroup('api', 'web')
  const [open, closed] = [bare(api.world), bare(api.world, 'closed.git')]
  await ok(api, 'group', 'share', 'billing', open.dir)
  await ok(web, 'group', 'join', 'billing', '--from', open.dir)
  await ok(api, 'group', 'share', 'billing', closed.dir)
  web.write('.warpforge/groups/billing/brief.md', '## Goal\nConfidential\n## Next step\nGo on\n')
  await ok(web, 'sync')
  expect(await goals(api)).toEqual(['Confidential'])
  expect(open.git('cat-file', '--batch', '--batch-all-objects')).not.toContain('Confidential')
})

test('credentials in a URL stay in this repository', async () => {
  const [api] = await withGroup('api')
  const remote = bare(api.world)
  const url = 'https://me:s3cret@example.invalid/team.git'
  api.git('config', `url.${remote.dir}.insteadOf`, url)
  const { stdout } = await ok(api, 'group', 'share', 'billing', url)
  expect((await writeBrief(api, 'Shared')).stderr).toBe('')
  const everything = stdout + remote.git('cat-file', '--batch', '--batch-all-objects')
  expect(everything).toContain('https://example.invalid/team.git')
  expect(everything).not.toContain('s3cret')
})

test('a home that refuses is reported, loses nothing and is still read', async () => {
  const [api, web] = await withGroup('api', 'web')
  await ok(web, 'group', 'join', 'billing', '--from', api.dir)
  api.write('.git/hooks/pre-receive', '#!/bin/sh\necho Notes are not allowed >&2\nexit 1\n')
  chmodSync(join(api.dir, '.git/hooks/pre-receive'), 0o755)
  await writeBrief(web, 'Kept')
  await writeBrief(api, 'News')
  expect(await refused(web, 'sync')).toMatch(/refused the notes.*Notes are not allowed/)
  expect(await goals(web)).toEqual(['Kept', 'News'])
})

test('a remote that wants a password gets no prompt, and sharing to it changes nothing', async () => {
  const [api] = await withGroup('api')
  const address = await serve((_, response) => response.writeHead(401, { 'www-authenticate': 'Basic' }).end())
  expect(await refused(api, 'group', 'share', 'billing', `http://${address}`)).toContain('wants a password')
  expect((await api.warpforge('group', 'show', 'billing')).home).toBe(null)
})

test('a home that hangs leaves the local copy to work with, and no process behind', async () => {
  const [api] = await withGroup('api')
  const remote = bare(api.world)
  await ok(api, 'group', 'share', 'billing', remote.dir)
  api.git('config', 'url.ssh://example.invalid/team.git.insteadOf', remote.dir)
  api.git('config', 'ssh.variant', 'simple')
  api.git('config', 'core.sshCommand', 'echo $$ > .git/ssh.pid; exec sleep 60 #')
  expect((await writeBrief(api, 'Offline')).stderr).toMatch(
    /local copy of billing \(last synced .* ago\).*did not answer/,
  )
  expect(api.read('.warpforge/groups/billing/brief.md')).toContain('Offline')
  expect(isAlive(api.read('.git/ssh.pid').trim())).toBe(false)
})
