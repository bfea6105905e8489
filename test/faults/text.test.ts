import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { approve, ask, edit } from '../support/script.ts'
import { openRepo } from '../support/world.ts'
import { refusal } from './support.ts'

const MIB = 1024 * 1024
const simple = (options) => openRepo('calculator', { coder: edit('draft'), reviewer: approve() }, options)

test.for(['--help', '../../outside', '$(touch made); `touch made` {{diff}} $&', 'HEAD.lock @{1}', '日本語'])(
  'the task %s reaches the agent as typed, and gives a plain id',
  async (task) => {
    const repo = simple()
    const run = JSON.parse((await repo.cli('run', '--json', '--', task)).stdout)
    expect(run).toMatchObject({ task, outcome: 'approved', id: expect.stringMatching(/^[a-z\d][a-z\d-]+$/) })
    for (const agent of ['coder', 'reviewer']) expect(repo.world.prompts(agent)[0]).toContain(task)
    expect(readdirSync(join(repo.dir, '.warpforge/runs')).sort()).toEqual(['.gitignore', run.id])
    expect(repo.git('status', '--porcelain')).toBe(' M sum.js')
  },
)

test('an answer and a note that look like options reach the agent', async () => {
  const repo = openRepo('calculator', { coder: [ask('Which flag?'), edit('draft')], reviewer: approve() })
  const { id } = await repo.run()
  expect((await repo.cli('answer', '--note=--json', '--', id, '--version')).code).toBe(0)
  await repo.reaches('finished')
  expect(repo.world.prompts('coder')[1]).toContain('Answer: --version\n\n--json')
})

test('a run’s name is never a path, a pattern, a revision or an option', async () => {
  const repo = simple()
  const { id } = await repo.run()
  const names = ['../../heads/main', `../runs/${id}`, '*', `${id}^{tree}`, '--output=made', '']
  const refusals = await Promise.all(names.map((name) => refusal(repo, 'diff', '--', name)))
  for (const text of refusals) expect(text).toContain('There is no run')
  expect(repo.git('status', '--porcelain')).toBe(' M sum.js')
})

test('a group’s name is refused if it could be a path or an option, and is otherwise only a name', async () => {
  const repo = simple()
  const refused = ['..', '../outside', '/outside', 'a\\b', '.git', '--all', 'two\nlines', 'red\x1b[31m', 'é'.repeat(51)]
  const refusals = await Promise.all(refused.map((name) => refusal(repo, 'group', 'create', '--', name)))
  for (const text of refusals) expect(text).toContain('cannot name a group')
  const name = 'a..b @{1} * $(touch made) ~:x.lock'
  await repo.cli('group', 'create', name)
  expect(await repo.run('--group', name)).toMatchObject({ outcome: 'approved', group: name })
  expect(readdirSync(join(repo.dir, '.warpforge/groups')).sort()).toEqual(['.gitignore', name])
  expect(repo.git('status', '--porcelain')).toBe(' M sum.js')
})

test('a task of 1 MiB arrives whole, and a longer or an endless one is refused', async () => {
  const repo = simple()
  const task = 'é'.repeat(MIB / 2)
  repo.write('../full', task)
  repo.write('../over', `${task}x`)
  for (const file of ['../over', '/dev/zero']) {
    expect(await refusal(repo, 'run', '--file', file)).toContain('longer than 1 MiB')
  }
  expect((await repo.warpforge('run', '--file', '../full')).outcome).toBe('approved')
  expect(repo.world.prompts('coder').map((prompt) => prompt.includes(task))).toEqual([true])
})

test('of a check’s long output the fixer gets the start, the errors and the end, with the cut marked', async () => {
  const noise = 'yes filler | head -c 3000000'
  const check = `echo first; ${noise}; printf '\\nError: in the middle\\n'; ${noise}; printf '\\nlast'; exit 1`
  const repo = simple({ config: { checks: [check] }, review: { max_rounds: 2 } })
  const { id } = await repo.run()
  const [, fix] = repo.world.prompts('coder')
  expect(fix).toMatch(/^first$.*^Error: in the middle$.*^last$/ms)
  expect(fix).toContain(`.warpforge/runs/${id}/2-check.log`)
  expect(fix.length).toBeLessThan(24 * 1024)
  expect(statSync(join(repo.dir, `.warpforge/runs/${id}/2-check.log`)).size).toBeGreaterThan(6e6)
})

test('an answer file above 1 MiB is refused and kept', async () => {
  const repo = openRepo('calculator', { coder: ask('Which port?'), reviewer: approve() })
  const { id } = await repo.run()
  const [path, text] = [`.warpforge/runs/${id}/answer.yaml`, `answer: ${'x'.repeat(MIB)}`]
  repo.write(path, text)
  expect(await repo.cli('resume', '--no-wait')).toMatchObject({ code: 3, stderr: expect.stringContaining('1 MiB') })
  expect(repo.read(path) === text).toBe(true)
})
