import { expect, test } from 'vitest'
import { cast, rulings } from '../agents/support.ts'
import { approve, ask, askToRun, edit, failTurn, finding, gate, reject, respondTo, write } from '../support/script.ts'

const formOf = ({ id }) => `.warpforge/runs/${id}/answer.yaml`

/** Fills in the form as a person would. */
function fillIn(repo, run, answer) {
  const form = repo.read(formOf(run))
  repo.write(formOf(run), form.replace(/^answer:/m, `answer: ${answer}`).replace('ready: false', 'ready: true'))
}

/** One run that asks a question of each kind, with the answer that gets it further. */
const EVERY_KIND = [
  ['input', [], 'Integers only'],
  ['permission', ['allow', 'allow_for_run', 'deny'], 'allow'],
  ['failure', ['retry', 'switch', 'skip', 'stop'], 'retry'],
  ['tree_changed', ['restore', 'keep', 'stop'], 'restore'],
  ['limit', ['extend', 'waive', 'finish', 'stop'], 'extend'],
  ['approval', ['approve', 'reject'], 'approve'],
]

function inquisitive(attempts) {
  const checks = [{ review: { reviewers: [{ agent: 'reviewer' }] } }, { approval: 'Ship it?' }]
  return cast(
    {
      coder: [ask('Which numbers?'), Array(attempts).fill([askToRun('make'), edit('one')]), edit('two')],
      reviewer: [
        failTurn({ message: 'The line went dead' }),
        [write('sum.js', 'meddled'), approve()],
        reject(finding('Negative numbers fail')),
        approve(),
      ],
    },
    { workflow: { stages: [{ id: 'build', max_rounds: 1, checks }] } },
  )
}

test('a driver that waits takes each kind of answer from answer.yaml', async () => {
  const repo = inquisitive(1)
  const running = repo.warpforge('run', 'Add subtraction')
  const run = await repo.reaches('waiting')
  for (const [, choices, answer] of EVERY_KIND) {
    const offer = choices.length > 0 ? choices.join(', ') : 'Which numbers?'
    await expect.poll(() => repo.read(formOf(run))).toContain(offer)
    fillIn(repo, run, answer)
  }
  expect(await running).toMatchObject({ exitCode: 0, outcome: 'approved', round: 2, maxRounds: 2 })
  expect(repo.world.prompts('coder')[1]).toContain('Integers only')
  expect(new Set(repo.world.sessions('coder')).size).toBe(1)
  expect(rulings(repo, 'coder')).toEqual(['allow_once'])
})

test('each kind of answer holds when it was saved while no driver was alive', async () => {
  // --no-wait cancels the turn that asks for a permission, so it is taken twice.
  const repo = inquisitive(2)
  let run = await repo.run()
  for (const [kind, choices, answer] of EVERY_KIND) {
    expect(run).toMatchObject({ exitCode: 3, status: 'waiting', outcome: null, question: { kind, choices } })
    if (kind === 'failure') expect(run.question.text).toMatch(/^In step 2-review: reviewer failed: The line went dead/)
    expect(repo.world.survivors()).toEqual([])
    fillIn(repo, run, answer)
    run = await repo.resume()
  }
  expect(run).toMatchObject({ exitCode: 0, outcome: 'approved' })
})

test('`answer` starts a driver in the background, and takes each kind of answer', async () => {
  const repo = inquisitive(1)
  const { id } = await repo.run()
  for (const [kind, , answer] of EVERY_KIND) {
    await expect.poll(async () => (await repo.warpforge('show')).question?.kind).toBe(kind)
    expect(await repo.cli('answer', id, answer)).toMatchObject({ code: 0, stderr: '' })
  }
  expect(await repo.reaches('finished')).toMatchObject({ outcome: 'approved' })
  await expect.poll(repo.world.survivors).toEqual([])
})

test('a form that is not ready, or is refused, stays as it is; a good one counts once, word for word', async () => {
  const repo = cast({ coder: [ask('Which numbers?'), ask('Which name?'), edit('one')] })
  const run = await repo.run()
  for (const [form, said] of [
    ['answer: "half a sent\nready: false\n', 'Which numbers?'],
    ['question: q7-none\nanswer: All\n', 'q7-none'],
    ['answer: See issue #12\n', 'starts with #'],
  ]) {
    repo.write(formOf(run), form)
    expect(await repo.cli('resume', '--no-wait')).toMatchObject({ code: 3, stdout: expect.stringContaining(said) })
    expect(repo.read(formOf(run))).toBe(form)
  }
  repo.write(formOf(run), 'answer: |\n  no: 1.10 # really\n    {{diff}}\n')
  expect((await repo.resume()).question.text).toBe('Which name?')
  expect((await repo.resume()).question.text).toBe('Which name?')
  expect(repo.world.prompts('coder').slice(1)).toEqual([expect.stringContaining('no: 1.10 # really\n  {{diff}}')])
})

test('an answer outlives its session, and the reviewers are told of it', async () => {
  const lost = respondTo('session/load', { error: { code: -32002, message: 'No such session' } })
  const repo = cast({ coder: [lost, ask('Which numbers?'), edit('one')] })
  const { code } = await repo.start(['run', 'Add subtraction'], { env: { CI: 'true' } }).done
  expect(code).toBe(3)
  await repo.answer(await repo.warpforge('show'), { answer: 'Integers only' })
  for (const agent of ['coder', 'reviewer'])
    expect(repo.world.prompts(agent).at(-1)).toMatch(/Add subtraction.*Which numbers\?.*Integers only/s)
})

test('an answer that does not fit is refused, and of two that do, one wins', async () => {
  const repo = cast({ reviewer: reject(finding('Negative numbers fail')) }, { review: { max_rounds: 1 } })
  const { id, question } = await repo.run()
  const misfits = [
    [['extned'], 'Did you mean extend?'],
    [['extend', '--rounds', '6'], '1 to 5'],
    [['extend', '--rounds', 'two'], 'whole number'],
    [['extend', '--agent', 'reviewer'], 'only with the answer switch'],
    [['extend', '--finding', 'F1'], 'only with the answer waive'],
    [['waive'], 'needs its reason'],
    [['waive', '--note', 'Fine', '--finding', 'F1,F2'], 'F2 is not an open finding'],
  ]
  for (const [args, cause] of misfits) {
    const { code, stderr } = await repo.cli('answer', id, ...args)
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(cause) })
    expect(stderr).toContain('hint:')
  }
  expect(await repo.warpforge('show')).toMatchObject({ question, findings: [{ status: 'open' }] })
  const both = await Promise.all(['finish', 'stop'].map((answer) => repo.cli('answer', id, answer)))
  expect(both.map(({ code }) => code).sort()).toEqual([0, 2])
})

test('an answer does not lift a pause, and says so', async () => {
  const repo = cast({ coder: [gate('ask'), ask('Which numbers?'), edit('one')] })
  const running = repo.run()
  await repo.world.prompted('coder')
  await repo.cli('pause')
  repo.world.open('ask')
  const { id } = await running
  expect((await repo.cli('answer', 'Integers only')).stdout).toContain(`warpforge resume ${id}`)
  expect(await repo.warpforge('show')).toMatchObject({ status: 'paused' })
  expect(await repo.resume()).toMatchObject({ outcome: 'approved' })
})
