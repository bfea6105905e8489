import { execSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { approve, reply, shell } from '../support/script.ts'
import { openRepo, Repo } from '../support/world.ts'

export const does = (command) => [shell(command), ...reply('Done.')]

/** A repository whose coder runs one shell command in each turn, and whose only check is `true`. */
export function repoWhere(commands, { config = {}, ...options } = {}) {
  const workflow = { stages: [{ id: 'build', checks: [{ use: 'checks' }] }] }
  const scripts = { coder: [commands].flat().map(does), reviewer: approve() }
  return openRepo('calculator', scripts, { workflow, config: { checks: ['true'], ...config }, ...options })
}

export const sh = (repo, command) => execSync(command, { cwd: repo.dir, env: repo.world.env, encoding: 'utf8' })
export const worktreeOf = (repo, run) => new Repo(repo.world, run.workdir)
export const lines = (...changes) =>
  Array.from({ length: 20 }, (_, i) => `${Object.assign({}, ...changes)[i + 1] ?? `line ${i + 1}`}\n`).join('')

/** Every file, link and folder but git's and the runs', with its content and whether it is executable. */
export function filesOf({ dir }, under = '') {
  const files = {}
  for (const name of fs.readdirSync(Buffer.from(join(dir, under), 'latin1'), 'latin1')) {
    const path = join(under, name)
    const full = Buffer.from(join(dir, path), 'latin1')
    if (path === '.git' || path === '.warpforge') continue
    const stats = fs.lstatSync(full)
    if (stats.isDirectory()) Object.assign(files, { [path]: 'folder' }, filesOf({ dir }, path))
    else if (stats.isSymbolicLink()) files[path] = `link to ${fs.readlinkSync(full)}`
    else files[path] = `${stats.mode & 0o100 ? 'executable ' : ''}${fs.readFileSync(full, 'latin1')}`
  }
  return files
}

export const gitStateOf = (repo) => [
  fs.readFileSync(join(repo.dir, '.git/index'), 'hex'),
  repo.git('for-each-ref', 'refs/heads', 'refs/stash'),
  repo.read('.git/HEAD'),
]

/** The command exits 2, names the cause with a hint, and changes no file. */
export async function expectRefusal(repo, args, cause) {
  const before = filesOf(repo)
  const { code, stderr } = await repo.cli(...args)
  expect(stderr).toMatch(cause)
  expect(stderr).toContain('hint:')
  expect(code).toBe(2)
  expect(filesOf(repo)).toEqual(before)
}
