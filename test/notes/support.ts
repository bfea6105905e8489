import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { Repo, World } from '../support/world.ts'

export function bare(world, name = 'remote.git') {
  new Repo(world, world.dir).git('init', '-q', '--bare', name)
  return new Repo(world, join(world.dir, name))
}

export function clone(remote, name, ...options) {
  remote.git('clone', '-q', ...options, `file://${remote.dir}`, join(remote.world.dir, name))
  return new Repo(remote.world, join(remote.world.dir, name))
}

export async function ok(repo, ...args) {
  const result = await repo.cli(...args)
  expect(result.code, result.stderr).toBe(0)
  return result
}

export async function refused(repo, ...args) {
  const { code, stderr } = await repo.cli(...args)
  expect(code).toBe(2)
  return stderr
}

/** Repositories with no history in common. The first is the home of the group `billing`. */
export async function withGroup(...names) {
  const world = new World()
  const repos = names.map((name) => world.repo('calculator', { name, files: { name } }))
  await ok(repos[0], 'group', 'create', 'billing')
  return repos
}

export const writeBrief = (repo, goal, ...more) =>
  ok(repo, 'brief', 'write', 'billing', '--goal', goal, '--next-step', 'Go on', ...more)

export async function goals(repo) {
  const brief = await repo.warpforge('brief', 'show', 'billing')
  return [brief, ...brief.concurrent].map(({ goal }) => goal).sort()
}

export async function serve(respond) {
  const server = createServer(respond).listen(0, '127.0.0.1')
  onTestFinished(() => void server.close().closeAllConnections())
  await once(server, 'listening')
  return `127.0.0.1:${server.address().port}/team.git`
}
