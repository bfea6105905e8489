import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decide } from '../../src/agents/permissions.ts'
import { approve, askPermission, askToRun, edit, endTurn, reply } from '../support/script.ts'
import { cast, rulings } from './support.ts'

const askFor = (kind) => (path) => askPermission({ kind, title: 'A file', locations: [{ path }] })

/** Has the coder ask for each of these where nobody can be asked, and gives those that were allowed. */
async function allowedOf(things, toRequest, config = {}) {
  const repo = cast({ coder: [things.map(toRequest), edit('changed')] }, { config: { permissions: 'deny', ...config } })
  const links = { out: '../home', hooks: '.git/hooks', dangling: '../nowhere', inner: '.warpforge/workflows' }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(repo.dir, name))
  expect(await repo.run()).toMatchObject({ outcome: 'approved' })
  const answers = rulings(repo, 'coder')
  expect(answers).toHaveLength(things.length)
  return things.filter((_, index) => answers[index] === 'allow_once')
}

test('a pattern allows plain arguments, and no shell operator', async () => {
  const plain = ['npm run build', 'npm run test -- -t "a | b"', "npm run x 'a; b'", 'true && true']
  const tails = [
    '; id',
    ' && id',
    ' || id',
    ' | sh',
    ' & id',
    ' > f',
    ' < f',
    '\nid',
    '\rid',
    ' $(id)',
    ' `id`',
    ' "$(id)"',
  ]
  const others = [
    'npm run x \\"; id; \\"',
    "npm run x '; id",
    'npm run x --prefix ../y',
    'X=1 npm run x',
    'npm runner',
    'true && true; id',
  ]
  const commands = [...plain, ...tails.map((tail) => `npm run x${tail}`), ...others]
  expect(await allowedOf(commands, askToRun, { allow: ['npm run *'], checks: ['true && true'] })).toEqual(plain)
})

test('the shell runs whatever a pattern allows as one plain command', async () => {
  const { parse } = await import('shell-quote')
  const policy = { cwd: '/', access: 'edit', mode: 'deny', allow: ['make *'], checks: [] }
  const pieces = fc.array(fc.constantFrom(...'a \'"\\;&|<>()$`\n'), { maxLength: 8 })
  const isPlain = (typed) => {
    const command = `make ${typed.join('')}`
    if (decide({ kind: 'execute', command }, policy) !== 'allow') return true
    return parse(command, () => ({ op: 'expansion' })).every((word) => typeof word === 'string')
  }
  fc.assert(fc.property(pieces, isPlain), { seed: 1, numRuns: 5000 })
})

test('edits stay in the working directory, and out of .git, runs and groups', async () => {
  const inside = ['sum.js', 'new/folder/file.js', 'inner/new.yaml', '.gitignore', '.github/ci.yml', '..dots']
  const outside = ['../file', 'new/../../file', '../calculator-2/file', '~/file', 'out/file', 'out/../file', 'dangling']
  const kept = [
    '.git/config',
    '.GIT/config',
    'hooks/pre-commit',
    '.warpforge/runs/x/answer.yaml',
    '.warpforge/groups/g/brief.md',
  ]
  expect(await allowedOf([...inside, ...outside, ...kept], askFor('edit'))).toEqual(inside)
})

test('a read, a move or an allowed command does not leave the working directory', async () => {
  const calls = [
    { kind: 'read', rawInput: { file_path: 'sum.js' } },
    { kind: 'read', rawInput: { file_path: 'out/.gitconfig' } },
    { kind: 'move', rawInput: { source: 'sum.js', destination: '../sum.js' } },
    { kind: 'execute', rawInput: { command: 'make', cwd: 'out' } },
    { kind: 'edit', title: 'Somewhere' },
  ]
  expect(await allowedOf(calls, askPermission, { allow: ['make'] })).toEqual(calls.slice(0, 1))
})

test('planners and reviewers are refused, not asked, and may run the checks', async () => {
  const tries = [
    askFor('edit')('sum.js'),
    askToRun('rm sum.js'),
    askPermission({ kind: 'switch_mode' }),
    askToRun('true'),
  ]
  const scripts = { planner: [tries, reply('A plan.')], reviewer: [tries, approve()] }
  const repo = cast(scripts, { workflow: { plan: { agent: 'planner' } }, config: { checks: ['true'] } })
  expect(await repo.run()).toMatchObject({ outcome: 'approved' })
  for (const agent of ['planner', 'reviewer'])
    expect(rulings(repo, agent)).toEqual(['reject_once', 'reject_once', 'reject_once', 'allow_once'])
})

test('`permissions: all` still keeps a reviewer from editing', async () => {
  const scripts = { coder: [askToRun('a; b'), edit('changed')], reviewer: [askFor('edit')('sum.js'), approve()] }
  const repo = cast(scripts, { config: { permissions: 'all' } })
  await repo.run()
  expect([rulings(repo, 'coder'), rulings(repo, 'reviewer')]).toEqual([['allow_once'], ['reject_once']])
})

test.for([
  [
    ['allow', 'deny'],
    ['allow_once', 'reject_once'],
  ],
  [
    ['deny', 'allow'],
    ['reject_once', 'allow_once'],
  ],
  [['allow_for_run'], ['allow_once', 'allow_once']],
])('a command that is wanted twice, and answered with %s', async ([answers, expected]) => {
  const repo = cast({ coder: [askToRun('make deploy'), askToRun('make deploy'), edit('changed')] })
  const { done } = repo.start(['run', 'Add subtraction'])
  for (const [index, answer] of answers.entries()) {
    await expect.poll(() => rulings(repo, 'coder')).toHaveLength(index)
    const { id, question } = await repo.reaches('waiting')
    expect(question).toMatchObject({ kind: 'permission', text: expect.stringContaining('make deploy') })
    await repo.cli('answer', id, answer)
  }
  expect(await done).toMatchObject({ code: 0 })
  expect(rulings(repo, 'coder')).toEqual(expected)
})

test('under --no-wait the turn is cancelled, and the answer holds for the same request only', async () => {
  const deploy = askToRun('make deploy')
  const repo = cast({ coder: [deploy, endTurn(), deploy, askToRun('make clean'), edit('changed')] })
  const run = await repo.run()
  expect(run).toMatchObject({ exitCode: 3, question: { kind: 'permission' } })
  expect(rulings(repo, 'coder')).not.toContain('allow_once')
  expect(repo.world.survivors()).toEqual([])

  const { question } = await repo.answer(run, { answer: 'allow' })
  expect(question.text).toContain('make clean')
  expect(rulings(repo, 'coder').filter((ruling) => ruling === 'allow_once')).toHaveLength(1)
})

test('an agent that stops at each refusal is told to go on, until it only repeats itself', async () => {
  const stopsAt = (command) => [askToRun(command), endTurn({ stopReason: 'cancelled' })]
  const varied = cast({ reviewer: [['a', 'b', 'c', 'd'].map(stopsAt), approve()] })
  expect(await varied.run()).toMatchObject({ outcome: 'approved' })

  const stuck = cast({ reviewer: stopsAt('make deploy') })
  expect((await stuck.run()).question.text).toContain('would not go on after it was refused this: make deploy')
  expect(stuck.world.prompts('reviewer')).toHaveLength(3)
})
