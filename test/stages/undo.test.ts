import { join } from 'node:path'
import { expect, test } from 'vitest'
import { approve, edit, finding, gate, reject, reply, write } from '../support/script.ts'
import { openRepo } from '../support/world.ts'
import { expectRefusal, filesOf, lines, repoWhere, sh } from './support.ts'

const killedAt = async (repo, moment, ...args) => {
  const env = { KILL_AT: moment, NODE_OPTIONS: `--require "${join(import.meta.dirname, 'kill-at.cjs')}"` }
  expect((await repo.start(args, { env }).done).code).toBe(null)
}

test('undo keeps edits from before and after the run, and refuses to take back a line that you changed', async () => {
  const coder = [write('list.txt', lines({ 1: 'earlier', 10: 'agent' })), write('new/a.txt', 'a'), reply('Done.')]
  const repo = openRepo('calculator', { coder, reviewer: approve() }, { files: { 'list.txt': lines() } })
  repo.write('list.txt', lines({ 1: 'earlier' }))
  const { id } = await repo.run()
  repo.write('list.txt', lines({ 1: 'earlier', 10: 'mine' }))
  await expectRefusal(repo, ['undo', id], /conflict.*list.txt/)

  repo.write('list.txt', lines({ 1: 'earlier', 10: 'agent', 20: 'later' }))
  repo.write('new/mine.txt', 'mine')
  const mixed = filesOf(repo)
  const { before } = await repo.warpforge('undo', id)
  expect(repo.read('list.txt')).toBe(lines({ 1: 'earlier', 20: 'later' }))
  expect([repo.has('new/a.txt'), repo.has('new/mine.txt')]).toEqual([false, true])
  repo.git('gc', '-q', '--prune=now')
  expect(repo.git('show', `${before}:new/mine.txt`)).toBe('mine')
  await repo.warpforge('undo', id)
  expect(filesOf(repo)).toEqual(mixed)
})

test('undo goes to any step and back, and a note then starts from the files as they are', async () => {
  const coder = [edit('first'), edit('second'), edit('noted', 'note.txt')]
  const repo = openRepo('calculator', { coder, reviewer: [reject(finding('Wrong.')), approve()] })
  const original = repo.read('sum.js')
  const { id } = await repo.run()
  const after = async (...args) => (await repo.warpforge('undo', id, ...args)) && repo.read('sum.js')
  await expectRefusal(repo, ['undo', id, '--to', '9'], /no step "9".*start, 1-implement, 2-review, 3-fix/s)
  expect(await after('--to', '1-implement')).toBe('first\n')
  expect(await after()).toBe('second\n')
  expect(await after('--to', 'start')).toBe(original)
  expect(await after('--to', '2')).toBe('first\n')
  expect((await repo.resume(id, '--note', 'Add a note')).outcome).toBe('approved')
  expect(repo.read('sum.js')).toBe('first\n')
  expect([await after(), repo.has('note.txt')]).toEqual([original, false])
})

test('undo of a review takes back the fixes, and never the work that was reviewed', async () => {
  const repo = openRepo('calculator', { coder: edit('fixed'), reviewer: [reject(finding('Wrong.')), approve()] })
  repo.write('sum.js', 'mine\n')
  const { id } = await repo.warpforge('review', '--fix', '--no-wait')
  expect(repo.read('sum.js')).toBe('fixed\n')
  await repo.warpforge('undo', id)
  expect(repo.read('sum.js')).toBe('mine\n')
})

test('undo takes back what an agent had written when its driver was killed', async () => {
  const repo = openRepo('calculator', {
    coder: [write('half.txt', 'half'), gate('never'), reply('')],
    reviewer: approve(),
  })
  const { child, done } = repo.start(['run', 'Add subtraction'])
  await expect.poll(() => repo.has('half.txt')).toBe(true)
  child.kill('SIGKILL')
  await done
  expect((await repo.warpforge('undo')).files).toEqual([{ path: 'half.txt', change: 'removed' }])
})

test('files that a run exposed or hid by editing .gitignore are left alone', async () => {
  const repo = repoWhere('echo notes.txt > .gitignore && echo > new.txt', { files: { '.gitignore': '.env\n' } })
  sh(repo, 'echo secret > .env && echo mine > notes.txt')
  const before = filesOf(repo)
  const { id } = await repo.run()
  await repo.warpforge('undo', id)
  expect(filesOf(repo)).toEqual(before)
})

test('after a kill at any stage, the same command completes the work and does not reverse it', async () => {
  const files = { a: lines(), b: 'b', c: lines({ 1: 'c' }), swap: 's' }
  const repo = repoWhere('mv a z && echo 2 | tee -a b c && rm swap && mkdir swap && echo > swap/in', { files })
  const before = filesOf(repo)
  const { id } = await repo.run('--worktree')
  await killedAt(repo, 'renameSync .*/files/c$', 'apply', id)
  expect([repo.has('a'), repo.has('z'), repo.read('b')]).toEqual([false, false, 'b2\n'])
  expect((await repo.warpforge('apply', id)).approved).toBe(true)
  const after = filesOf(repo)

  const moments = ['renameSync .*/rewrites/', 'rmSync .*/z$', 'renameSync .*/files/swap$', 'rmSync .*/rewrites/']
  for (const moment of moments) await killedAt(repo, moment, 'undo', id)
  await repo.warpforge('undo', id)
  expect(filesOf(repo)).toEqual(before)

  await killedAt(repo, 'renameSync .*/files/b$', 'undo', id)
  repo.write('c', lines({ 1: 'mine' }))
  await repo.warpforge('undo', id)
  expect(filesOf(repo)).toEqual({ ...after, c: `${lines({ 1: 'mine' })}2\n` })
})
