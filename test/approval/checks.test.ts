import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cast, transcript } from '../agents/support.ts'
import { approve, edit, finding, reject, reply, shell } from '../support/script.ts'
import { isAlive } from '../support/world.ts'

const beside = (repo, name) => readFileSync(join(repo.world.dir, name), 'utf8')
const checkedBy = (checks, scripts, config = {}) => cast(scripts, { config: { checks, ...config } })
const UPPER_CASE = 'tr a-z A-Z < sum.js > ../formatted; cp ../formatted sum.js'

test('a failed check pays no reviewer; the fixer gets the useful part, and the whole is kept', async () => {
  const noisy = 'grep -q two sum.js || { seq 50000; echo "Error: 2 - 1 gave 3" >&2; seq 50000; exit 1; }'
  const repo = checkedBy([noisy, 'cat "$WARPFORGE_CHANGED_FILES" >> ../changed'], {
    coder: [shell('rm sum.test.js; touch "my ü.js"'), edit('one'), edit('two')],
  })
  const run = await repo.run()
  expect(run).toMatchObject({ outcome: 'approved', round: 2, reason: expect.stringContaining('Check passed: grep') })
  expect(repo.world.prompts('reviewer')).toHaveLength(1)
  const fix = repo.world.prompts('coder')[1]
  expect(fix).toMatch(/^Error: 2 - 1 gave 3$/m)
  expect(fix).toContain(`${run.id}/2-check.log`)
  expect(fix.length).toBeLessThan(20_000)
  expect(transcript(repo, run, '2-check').match(/\b25000$/gm)).toHaveLength(2)
  expect(beside(repo, 'changed')).toBe('my ü.js\nsum.js\n')
})

test('a check at its time limit fails even if it exits 0, and what a check started ends with it', async () => {
  const leave = 'sleep 80 & echo $! >> ../pids'
  const slow = { run: `trap 'exit 0' TERM; ${leave}; wait`, timeout: '1s' }
  const stages = [{ id: 'build', max_rounds: 1, on_limit: 'finish', checks: [leave, slow] }]
  const repo = cast({}, { workflow: { stages } })
  const reason = expect.stringContaining('time limit of 1s')
  expect(await repo.run('--trust')).toMatchObject({ exitCode: 1, outcome: 'unapproved', reason })
  expect(beside(repo, 'pids').trim().split('\n').map(isAlive)).toEqual([false, false])
})

test("a formatter's tree is checked and reviewed, also after your own edits, at no cost in rounds", async () => {
  const repo = cast(
    { reviewer: [reject(finding('Negative numbers fail')), approve()] },
    { config: { checks: ['cat sum.js >> ../seen', UPPER_CASE] }, review: { max_rounds: 1 } },
  )
  const run = await repo.run()
  expect(repo.world.prompts('reviewer')[0]).toContain('+CHANGED')
  repo.write('sum.js', 'by hand\n')
  expect(await repo.answer(run, { answer: 'extend' })).toMatchObject({ outcome: 'approved', round: 1 })
  expect(beside(repo, 'seen')).toBe('changed\nCHANGED\nby hand\nBY HAND\n')
})

test('a check that rewrites a file every time asks, and ignoring the file takes it out of the change', async () => {
  const repo = checkedBy(['echo ran >> coverage.txt'])
  const run = await repo.run()
  expect(run.question).toMatchObject({ kind: 'failure', text: expect.stringContaining('rewrote coverage.txt') })
  repo.write('.git/info/exclude', 'coverage.txt\n')
  expect(await repo.answer(run, { answer: 'retry' })).toMatchObject({ outcome: 'approved', change: { files: 1 } })
})

test('a flaky check runs once more after a fix that changes nothing, and the checks before it do not', async () => {
  const repo = checkedBy(['echo ran >> ../lint', 'test -e ../tried || { touch ../tried; exit 1; }'], {
    coder: [edit('one'), reply('That test is flaky.')],
  })
  expect(await repo.run()).toMatchObject({ outcome: 'approved' })
  expect(beside(repo, 'lint')).toBe('ran\n')
})

test("a check that was red before the run asks with the fixer's reason, cannot be waived, and can be mended", async () => {
  const repo = checkedBy(['test -e ../database'], {
    coder: [edit('one'), reply('The database is down, which is not my doing.')],
  })
  const run = await repo.run()
  const text = expect.stringContaining('The database is down')
  expect(run).toMatchObject({ round: 2, question: { kind: 'limit', text, choices: ['extend', 'finish', 'stop'] } })
  expect(repo.world.prompts('reviewer')).toEqual([])
  repo.write('../database', '')
  expect(await repo.answer(run, { answer: 'extend' })).toMatchObject({ outcome: 'approved' })
})

test('a check of several lines fails if any of them does', async () => {
  const repo = checkedBy(['grep -q two sum.js\necho done\n'], { coder: [edit('one'), edit('two')] })
  expect(await repo.run()).toMatchObject({ outcome: 'approved', round: 2 })
})
