// What reviewers are shown, and what a change under their eyes does.
import { expect, test } from 'vitest'
import { cast } from '../agents/support.ts'
import { approve, edit, finding, reject, reply, shell, write } from '../support/script.ts'

const NEGATIVE = finding('Negative numbers fail')
const verdicts = (repo) => repo.git('for-each-ref', 'refs/notes/warpforge/verdicts')

test('F15 each review sees everything since the run began, committed or not', async () => {
  const committing = [write('minus.js', 'committed\n'), shell('git add -A && git commit -m Minus'), reply('Done.')]
  const repo = cast(
    { coder: [committing, edit('uncommitted')], reviewer: [reject(NEGATIVE), approve()] },
    { review: { reask: 'fresh' } },
  )
  expect(await repo.run()).toMatchObject({ outcome: 'approved', change: { files: 2 } })
  const [first, second] = repo.world.prompts('reviewer')
  expect(first).toContain('+committed')
  expect(second).toMatch(/\+committed.*\+uncommitted/s)
})

test('F16 a large generated file, a lock file and a binary hide no other file', async () => {
  const five = ['one', 'two', 'three', 'four', 'five']
  const repo = cast({
    coder: [
      shell('seq 160000 > a.txt; seq 90000 > package-lock.json; head -c 300000 /dev/zero > b.bin'),
      edit(five.join('\n'), 'src/z.ts'),
    ],
  })
  await repo.run()
  const [prompt] = repo.world.prompts('reviewer')
  expect(prompt).toContain(five.map((line) => `+${line}`).join('\n'))
  expect(prompt).toMatch(/^a\.txt .*shortened.*\nb\.bin \(binary.*\npackage-lock\.json .*shortened/m)
  expect(prompt.length).toBeLessThan(210 * 1024)
})

test('F17 no change is no approval: nobody is paid, and the reason is passed on', async () => {
  const repo = cast({ coder: reply('Subtraction is there already.') })
  const reason = expect.stringContaining('Subtraction is there already.')
  expect(await repo.run()).toMatchObject({ exitCode: 1, outcome: 'no_change', reason })
  expect(repo.world.prompts('reviewer')).toEqual([])
  expect(verdicts(repo)).toBe('')
})

test.for([
  ['restore', 'changed\n'],
  ['keep', 'export const sum = (a, b) => a + b\n'],
])("F18 a reviewer's `git checkout` voids the whole panel, and %s has it review again", async ([answer, content]) => {
  const repo = cast(
    {
      coder: [write('minus.js', 'new'), edit('changed')],
      meddler: [shell('git checkout -- sum.js'), approve(), approve()],
    },
    { review: { reviewers: [{ agent: 'reviewer' }, { agent: 'meddler' }] } },
  )
  const run = await repo.run()
  expect(run.question).toMatchObject({ kind: 'tree_changed', text: expect.stringContaining('sum.js') })
  expect(repo.git('show', `${run.tree}:sum.js`)).toBe('changed')
  expect(repo.read(`.warpforge/runs/${run.id}/timeline.md`)).toContain(run.tree)
  expect(verdicts(repo)).toBe('')
  const before = repo.world.prompts('reviewer').length
  const after = await repo.answer(run, { answer })
  expect(after).toMatchObject({ outcome: 'approved', round: 1 })
  expect(repo.read('sum.js')).toBe(content)
  expect(repo.git('show', `${after.tree}:sum.js`)).toBe(content.trim())
  expect(repo.world.prompts('reviewer')).toHaveLength(before + 1)
})

test('a repeat review of a small fix to 2,000 lines is at most a tenth of the first', async () => {
  const lines = Array.from({ length: 2000 }, (_, n) => `const n${n} = ${n}`).join('\n')
  const repo = cast({
    coder: [edit(lines), edit(lines.replace('n7 = 7', 'n7 = -7'))],
    reviewer: [reject(NEGATIVE), approve()],
  })
  await repo.run()
  const [first, second] = repo.world.prompts('reviewer')
  expect(second).toMatch(/\+const n7 = -7.*F1/s)
  expect(second.length).toBeLessThan(first.length / 10)
})

test('an edit made while you are asked is not covered by your approval, nor by the checks before it', async () => {
  const checks = [{ review: { reviewers: [{ agent: 'reviewer' }] } }, { approval: 'Ship it?' }]
  const repo = cast({}, { workflow: { stages: [{ id: 'build', checks }] } })
  const run = await repo.run()
  repo.write('sum.js', 'slipped in\n')
  expect(await repo.answer(run, { answer: 'approve' })).toMatchObject({ round: 1, question: { kind: 'approval' } })
  expect(repo.world.prompts('reviewer')[1]).toContain('+slipped in')
})

test('no attribute, and no NUL in a string, passes source off as binary', async () => {
  const marking = 'echo "* binary" > .gitattributes; echo "*.py -diff" > .git/info/attributes; mv sum.js add.js'
  const source = `export const key = (left, right) => [left, right].join('\0') // never in a name`
  const repo = cast({
    coder: [shell(marking), write('a.py', 'print(1)\n'), write('b.bin', '\0\u0001data'), edit(source, 'key.js')],
  })
  await repo.run()
  const [prompt] = repo.world.prompts('reviewer')
  expect(prompt).toMatch(/\+print\(1\).*rename to add\.js.*b\.bin differ.*join\('␀'\)/s)
})

test('an ignored file of yours is neither quoted nor deleted when an agent drops its rule', async () => {
  const repo = cast({
    coder: [write('.gitignore', 'notes\n'), edit('new source', 'lib/new.js')],
    reviewer: [write('.gitignore', ''), approve(), approve()],
  })
  repo.write('.gitignore', '.env\nlib\nnotes\n')
  repo.write('.env', 'KEY=secret\n')
  repo.write('notes/mine', 'kept\n')
  expect(await repo.answer(await repo.run(), { answer: 'restore' })).toMatchObject({ outcome: 'approved' })
  expect(repo.read('notes/mine')).toBe('kept\n')
  const [prompt] = repo.world.prompts('reviewer')
  expect(prompt).toMatch(/b\/\.env\n\[Not quoted.*\+new source/s)
  expect(prompt).not.toContain('KEY=secret')
})

test('F05b an edit that an agent makes as it ends is not passed over', async () => {
  const onEnding = `(trap 'echo late >> sum.js; exit' TERM; touch ../set; sleep 60 & wait) >/dev/null 2>&1 &`
  const repo = cast({ coder: [shell(`${onEnding}\nuntil test -e ../set; do sleep 0.01; done`), edit('changed')] })
  const run = await repo.run()
  expect(run.question).toMatchObject({ kind: 'tree_changed', text: expect.stringContaining('sum.js') })
  expect(await repo.answer(run, { answer: 'keep' })).toMatchObject({ outcome: 'approved', round: 1 })
  expect(repo.world.prompts('reviewer')[1]).toContain('+late')
})

test('thousands of small files hide no other', async () => {
  const repo = cast({
    coder: [shell('mkdir -p src/a; seq 20000 | split -a 3 -l 10 - src/a/'), edit('by hand\n'.repeat(50), 'src/z.ts')],
  })
  await repo.run()
  expect(repo.world.prompts('reviewer')[0]).toContain('+by hand\n'.repeat(50))
})
