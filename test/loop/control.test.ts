import { expect, test } from 'vitest'
import { cast } from '../agents/support.ts'
import { ask, edit, endTurn, gate, write } from '../support/script.ts'

const refused = (cause) => ({ code: 2, stdout: '', stderr: expect.stringMatching(new RegExp(`${cause}.*hint:`, 's')) })

test('pause takes hold between steps, and a note and your own edits reach the next one', async () => {
  const repo = cast({ coder: [gate('work'), edit('one')] })
  const running = repo.warpforge('run', 'Add subtraction')
  await repo.world.prompted('coder')
  expect(await repo.warpforge('pause')).toMatchObject({ exitCode: 0, status: 'running' })
  expect(await repo.cli('resume', 'add')).toMatchObject(refused('add-subtraction'))
  expect(await repo.cli('run', 'Add division')).toMatchObject(refused('add-subtraction'))
  repo.world.open('work')
  expect(await running).toMatchObject({ exitCode: 3, status: 'paused' })
  expect(repo.world.prompts('reviewer')).toEqual([])
  expect(await repo.cli('pause', 'add')).toMatchObject(refused('already paused'))
  expect(await repo.cli('answer', 'add', 'yes')).toMatchObject(refused('no open question'))

  repo.write('by-hand.js', 'written in the pause')
  expect(await repo.resume('--note', 'Mind the signs')).toMatchObject({ outcome: 'approved', round: 1 })
  expect(repo.world.prompts('coder')).toHaveLength(1)
  expect(repo.world.prompts('reviewer')[0]).toMatch(/written in the pause.*Mind the signs/s)
})

test('Ctrl-C pauses with 130, and the step is told of its partial edits and of the note', async () => {
  const repo = cast({ coder: [write('half.js', 'half'), gate('never'), endTurn(), edit('one')] })
  const { child, done } = repo.start(['run', 'Add subtraction', '--json'])
  await expect.poll(() => repo.has('half.js')).toBe(true)
  child.kill('SIGINT')
  const { code, stdout } = await done
  expect(code).toBe(130)
  expect(JSON.parse(stdout)).toMatchObject({ status: 'paused', change: { files: 1 } })
  expect(repo.world.survivors()).toEqual([])
  expect(await repo.resume('--note', 'Mind the signs')).toMatchObject({ outcome: 'approved', round: 1 })
  expect(repo.world.prompts('coder')[1]).toMatch(/partial edits.*Mind the signs/s)
})

test('stop ends the driver and its agents, and leaves the edits', async () => {
  const repo = cast({ coder: [write('half.js', 'half'), gate('never'), endTurn()] })
  const running = repo.warpforge('run', 'Add subtraction')
  await expect.poll(() => repo.has('half.js')).toBe(true)
  expect(await repo.warpforge('stop')).toMatchObject({ exitCode: 0, outcome: 'stopped', change: { files: 1 } })
  expect(repo.world.survivors()).toEqual([])
  expect(await running).toMatchObject({ exitCode: 1, outcome: 'stopped' })
  expect(repo.read('half.js')).toBe('half')
  expect(await repo.cli('resume', 'add')).toMatchObject(refused('has finished'))
})

test('a detached run goes on by itself, and a note that names no run reopens none beside it', async () => {
  const repo = cast({ coder: [edit('one'), gate('work'), ask('Which numbers?'), edit('two')] })
  const finished = await repo.run()
  const run = await repo.warpforge('run', 'Add division', '--detach', '--worktree')
  expect(run).toMatchObject({ exitCode: 0, status: 'running' })
  expect(await repo.cli('resume', '--note', 'Round down')).toMatchObject(refused(`${run.id}, ${finished.id}`))
  repo.world.open('work')
  await repo.reaches('waiting')
  repo.write(`.warpforge/runs/${run.id}/answer.yaml`, { answer: 'Integers only' })
  await expect.poll(async () => (await repo.warpforge('show', run.id)).outcome).toBe('approved')
  await expect.poll(repo.world.survivors).toEqual([])
})
