import fc from 'fast-check'
import picomatch from 'picomatch'
import { describe, expect, test } from 'vitest'
import { stringify } from 'yaml'
import { BUILT_INS } from '../../src/engine/workflow/built-ins.ts'
import { parseWorkflow } from '../../src/engine/workflow/parse.ts'

const configured = { checks: ['lint', 'test'], test: 'test' }
const parse = (text, commands = configured) => parseWorkflow('w', 'w.yaml', text, commands)
const v1 = (text) => parse(`name: W\n${text}`)
const v2 = (stages) => parse(`version: 2\nname: W\nstages:\n${stages}`)
const stagesOf = ({ compiled, errors }) => compiled?.workflow.stages ?? expect.fail(errors.join('\n'))
const outline = ({ checks }) => checks.map((check) => check.run ?? check.kind)

describe('version 1', () => {
  test('a name alone gives the whole loop, with the commands first', () => {
    const [stage, ...others] = stagesOf(v1(''))
    expect([others, outline(stage)]).toEqual([[], ['lint', 'test', 'review']])
    expect(stage).toMatchObject({
      id: 'implement',
      edits: true,
      maxRounds: 3,
      onLimit: 'ask',
      fixer: { reask: 'same_session' },
    })
    expect(stage.checks[2]).toMatchObject({
      reviewers: [{}],
      context: ['prompt', 'plan', 'implementer_summary', 'diff'],
    })
  })

  test.each([
    ['plan:', 2],
    ['plan: true', 2],
    ['plan: {}', 2],
    ['plan: false', 1],
    ['version:\nimplement:\nreview:\nfix:\ndescription:', 1],
  ])('%j gives %i stages', (text, stages) => expect(stagesOf(v1(text))).toHaveLength(stages))

  test('plan.approve asks a person, and own checks replace the configured ones', () => {
    expect(stagesOf(v1('plan: { approve: true }\nchecks: [make]')).map(outline)).toEqual([
      ['approval'],
      ['make', 'review'],
    ])
    expect(stagesOf(v1('checks: []')).map(outline)).toEqual([['review']])
  })

  test('a number in a text field is read as typed, and an empty reviewer is a default one', () => {
    const [{ model, checks }] = stagesOf(
      v1('implement: { model: 4.10 }\nreview:\n  reviewers:\n    -\n    - agent: codex'),
    )
    expect([model, checks[2].reviewers]).toEqual(['4.10', [{}, { agent: 'codex' }]])
  })

  test('other text in braces is literal', () => {
    const prompt = '{{a.b}} {{}} {{stages.plan.output}} {{ task_prompt }} {{'
    expect(stagesOf(v1(`implement: { prompt: "${prompt}" }`))[0].prompt).toBe(prompt)
  })

  test.each([
    ['version: 3', '2:10: version must be 1 or 2'],
    ['implement: true', '2:12: implement must be a mapping'],
    ['review: false', '2:9: review must be a mapping'],
    ['fix: []', '2:6: fix must be a mapping, not a list'],
    ['review: { max_rounds: 0 }', '2:23: review.max_rounds must be at least 1'],
    ['review: { max_rounds: 1.5 }', '2:23: review.max_rounds must be an integer'],
    ['review: { max_rounds: "2" }', 'Remove the quotes'],
    ['review: { on_limit: Finish }', 'Did you mean finish?'],
    ['review: { context: [dif] }', '2:21: review.context[0] must be'],
    ['review: { reviewers: [] }', '2:22: review.reviewers must list 1 to 4 reviewers, not 0'],
    ['review: { reviewers: [{}, {}, {}, {}, {}] }', 'not 5'],
    ['review: { quorum: 2 }', 'the panel has only 1 reviewer'],
    ['checks: [" "]', '2:10: checks[0] must not be blank'],
    ['idle_timeout: 10', '2:15: idle_timeout must be a duration'],
    ['budget:\n  time: 1,5h', '3:9: budget.time must be a duration'],
    ['budget: { time: 1 year }', 'at most 24 days'],
    ['implement: { prompt: "{{plan}}" }', '2:23: implement.prompt uses {{plan}}, but there is no plan stage'],
    ['plan: { prompt: "{{ {{diff}}" }', 'It may use: task_prompt.'],
    [
      'fix:\n  prompt: |\n    Mend\n    the {{finding}}',
      '5:9: fix.prompt uses {{finding}}, which is not a placeholder here. Did you mean findings?',
    ],
  ])('%j is an error', (text, message) =>
    expect(v1(text)).toMatchObject({ compiled: undefined, errors: [expect.stringContaining(message)] }),
  )

  test.each(['', 'name: " "', '- name: W', 'W'])('%j is not a workflow', (text) => {
    expect(parse(text).errors).toEqual([expect.stringMatching(/^w\.yaml:1:\d+: /)])
  })

  test.each([
    ['reveiw: {}', ['2:1: Unknown key "reveiw" at the top level. Did you mean review?']],
    ['review: { reviewers: [{ x: 1 }] }', ['Unknown key "x" in review.reviewers[0]']],
    ['stages: []', ['needs `version: 2`']],
    ['review: { max_rounds: 9 }', ['becomes 5']],
    ['review: { context: [] }', ['review.context is empty']],
    [
      'review: { context: [diff], reviewers: [{ prompt: Look, focus: SQL }] }',
      ['context has no effect', 'focus has no effect'],
    ],
    ['review: { context: [diff], reviewers: [{ prompt: Look, focus: SQL }, {}] }', []],
    ['review: { reviewers: [{ prompt: "{{focus}}", focus: SQL }] }', []],
  ])('%j warns', (text, warnings) => {
    expect(v1(text)).toMatchObject({ errors: [], warnings: warnings.map((part) => expect.stringContaining(part)) })
  })
})

describe('version 2', () => {
  test('protect comes first, and configured commands are put in place', () => {
    const [stage] = stagesOf(
      v2(`- id: a
  protect: [/test/]
  checks: [make, { use: test, expect: failure, timeout: 1m30s }, use: checks, review: , approval: Ship?]`),
    )
    expect(outline(stage)).toEqual(['protect', 'make', 'test', 'lint', 'test', 'review', 'approval'])
    expect(stage.checks.slice(0, 3)).toMatchObject([
      { globs: ['test/**'] },
      { expect: 'success' },
      { expect: 'failure', timeoutMs: 90_000 },
    ])
  })

  test('a prompt can use the output of a stage that it needs indirectly', () => {
    const parsed = v2('- id: plan\n- id: b\n- { id: c, prompt: "{{plan}} {{stages.plan.output}}", checks: [make] }')
    expect([stagesOf(parsed).map(({ needs }) => needs), parsed.warnings]).toEqual([[[], ['plan'], ['b']], []])
  })

  test.each([
    [
      '- { id: egg, needs: [hen] }\n- { id: hen, needs: [egg] }',
      '5:22: stages[1].needs[0] closes a cycle: egg needs hen needs egg',
    ],
    ['- { id: a, needs: [b] }\n- id: b', 'a stage needs the one before'],
    [
      '- id: build\n- { id: b, needs: [biuld] }',
      '5:20: stages[1].needs[0] is biuld, but no stage has that id. Did you mean build?',
    ],
    ['- id: a\n- { id: A, needs: [] }', 'an earlier stage already has'],
    ['- id: ../a', 'letters, digits'],
    ['  []', 'must list 1 to 100 stages'],
    ['- id: a\n- { id: b, needs: [], prompt: "{{stages.a.output}}" }', 'does not come after a'],
    ['- { id: a, prompt: "{{stages.zzz.output}}" }', 'there is no zzz stage'],
    ['- id: a\n- { id: b, prompt: "{{stages.a.outptu}}" }', 'Did you mean stages.a.output?'],
    ['- { id: a, check: [make] }', 'Did you mean checks?'],
    ['- { id: a, protects: [x] }', 'Did you mean protect?'],
    ['- { id: a, review: {} }', 'Unknown key "review"'],
    ['- { id: a, checks: [review: { qourum: 1 }] }', 'Did you mean quorum?'],
    ['- { id: a, checks: [{ run: make, approval: Ship? }] }', 'exactly one of'],
    ['- { id: a, checks: [{ approval: Ship?, expect: failure }] }', 'applies only to a command'],
    ['- { id: a, checks: [""] }', 'must not be blank'],
    ['- { id: a, when: {} }', 'needs changed or run'],
    ['- { id: a, protect: ["!x"] }', 'cannot be an exception'],
    ['- id: a\nchecks: [make]', 'checks would never run'],
  ])('%j is an error', (text, message) => expect(v2(text).errors).toEqual([expect.stringContaining(message)]))

  test.each([
    ['- { id: a, checks: [make] }\n- id: polish', '5:3: stages[1] (polish) edits after the last check'],
    ['- id: a\n- { id: b, needs: [], edits: false, checks: [make] }', '(a) edits after the last check'],
    ['- { id: a, protect: [x] }', 'no check at all'],
    ['- { id: a, checks: [make], description: Builds }', 'Unknown key "description"'],
  ])('%j warns', (text, message) =>
    expect(v2(text)).toMatchObject({ errors: [], warnings: [expect.stringContaining(message)] }),
  )

  test('any graph is refused as a cycle, or ordered with each stage after its needs', () => {
    const ids = ['a', 'b', 'c', 'd', 'e']
    const graphs = fc.array(fc.subarray(ids, { maxLength: 1 }), { minLength: 5, maxLength: 5 })
    fc.assert(
      fc.property(graphs, (needs) => {
        const { compiled, errors } = v2(stringify(ids.map((id, i) => ({ id, needs: needs[i] }))))
        const done = new Set()
        for (const _ of ids)
          for (const [i, id] of ids.entries()) if (needs[i].every((one) => done.has(one))) done.add(id)
        if (done.size < ids.length) return void expect(errors[0]).toContain('closes a cycle')
        const order = compiled.workflow.stages.map(({ id }) => id)
        expect(order.toSorted()).toEqual(ids)
        for (const [i, id] of ids.entries())
          for (const one of needs[i]) expect(order.indexOf(one)).toBeLessThan(order.indexOf(id))
      }),
      { seed: 1, numRuns: 150 },
    )
  })
})

describe('built-ins', () => {
  const builtIn = (id, commands) => parse(BUILT_INS.get(id)(), commands)

  test.each([...BUILT_INS.keys()])('%s has no warning, even with nothing configured', (id) => {
    expect(builtIn(id, { checks: [] })).toMatchObject({ errors: [], warnings: [] })
  })

  test('the loops, with every key and prompt written out, equal the defaults', () => {
    expect(stagesOf(builtIn('review-loop'))).toEqual(stagesOf(v1('')))
    expect(stagesOf(builtIn('plan-review-loop'))).toEqual(stagesOf(v1('plan:')))
  })

  test('an edited prompt in a copy is used', () => {
    const [{ prompt }] = stagesOf(parse(BUILT_INS.get('review-loop')().replace('Carry out', 'Quickly do')))
    expect(prompt).toMatch(/^Quickly do/)
  })

  test('test-first wants only the tests to fail, and protects the usual test paths', () => {
    const [tests, implement] = stagesOf(builtIn('test-first'))
    expect(tests.checks).toMatchObject([{ run: 'test', expect: 'failure' }])
    expect(outline(implement)).toEqual(['protect', 'lint', 'test', 'review'])
    const isProtected = picomatch(implement.checks[0].globs, { dot: true })
    const paths = [
      'test/a.sh',
      'a/tests/b/c.rs',
      'sum.test.js',
      'a/b_test.go',
      'test_a.py',
      'a/FooTest.java',
      'a/b.spec.ts',
    ]
    expect([...paths, 'sum.js', 'src/latest.ts', 'contest/a.py'].filter((path) => isProtected(path))).toEqual(paths)
  })

  test('thorough ends with a new session that sees the task and the diff alone', () => {
    const stages = stagesOf(builtIn('thorough'))
    expect(stages.map(outline)).toEqual([['approval'], ['lint', 'test', 'review', 'review']])
    expect(stages[1].checks[3]).toMatchObject({
      reask: 'fresh',
      context: ['prompt', 'diff'],
      reviewers: [{ prompt: undefined }],
    })
  })
})
