import fc from 'fast-check'
import { expect, test } from 'vitest'
import { stringify } from 'yaml'
import { Refusal } from '../../src/engine/refusal.ts'
import { readYaml } from '../../src/engine/yaml-file.ts'

const dataOf = (node) =>
  node.kind === 'scalar'
    ? node.value
    : node.kind === 'list'
      ? node.items.map(dataOf)
      : Object.fromEntries([...node.entries].map(([key, entry]) => [key, dataOf(entry.node)]))
const read = (text) => dataOf(readYaml('f.yaml', text).root)

test('a scalar keeps its text as typed', () => {
  const { entries } = readYaml('f.yaml', 'a: 4.10\nb: null\nc: see issue #12\nd: &more text\ne: "007"\n').root
  expect([...entries.values()].map(({ node }) => node)).toMatchObject([
    { text: '4.10', value: 4.1, plain: true },
    { text: 'null', value: null },
    { text: 'see issue' },
    { text: 'text' },
    { text: '007', plain: false },
  ])
})

test('aliases and merge keys are resolved, and own keys win', () => {
  expect(read('a: &a { x: 1, y: 2 }\nb: { y: 3, <<: *a }\nc: *a')).toMatchObject({ b: { x: 1, y: 3 }, c: { y: 2 } })
})

test.each(['a: 1\r\nb: 2\r\n', 'a: 1\rb: 2\r', '---\na: 1\nb: 2\n---\n', '%YAML 1.1\n---\na: 1\nb: 2\n...\n'])(
  'reads %j',
  (text) => expect(read(text)).toEqual({ a: 1, b: 2 }),
)

const doubling = Array.from({ length: 40 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`).join('\n')

test.each([
  ['a repeated key', 'a: 1\nb: 2\na: 3', 'f.yaml:3:1: The key a is given twice'],
  ['a negated command', 'run: ! grep TODO a', 'f.yaml:1:8: YAML reads a leading ! as a tag'],
  ['an unquoted placeholder', 'prompt: {{task_prompt}}', 'put it in quotes'],
  ['an unquoted glob', 'protect: [**/a]', 'put it in quotes'],
  ['an unquoted colon', 'note: first: this', 'put it in quotes'],
  ['an alias of itself', 'a: &a [*a]', 'f.yaml:1:8'],
  ['two documents', 'a: 1\n---\na: 2', 'f.yaml:2:1: A second YAML document'],
  ['a Markdown fence', '```yaml\na: 1\n```', 'Markdown fence'],
  ['a no-break space', 'a:\u00a01\nb: 2', 'no-break space'],
  ['deep flow nesting', '['.repeat(500_000), 'nested more than 64 levels'],
  ['deep block nesting', '- '.repeat(100_000), 'nested more than 64 levels'],
  ['aliases that multiply', `a0: &a0 x\n${doubling}`, 'too many values'],
  ['a huge file', `a: ${'x'.repeat(1024 * 1024)}`, 'larger than 1 MiB'],
])('refuses %s', (_, text, message) => expect(() => read(text)).toThrow(message))

test('any JSON value comes back as it was written', () => {
  const json = fc.jsonValue({ maxDepth: 4 }).map((value) => JSON.parse(JSON.stringify(value)))
  fc.assert(
    fc.property(json, (value) => {
      fc.pre(!JSON.stringify(value).includes('"<<"'))
      expect(read(stringify(value))).toEqual(value)
    }),
    { seed: 1, numRuns: 200 },
  )
})

test('any text is read, or refused with a line and a column', () => {
  const piece = fc.constantFrom(...'a1:-?[]{},&*!|>#"\'%\t\r\n ', ': ', '- ', '\n  ', '<<', '---', '&a ', '*a')
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 30 }), (text) => {
      try {
        read(text)
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal)
        expect(error.message).toMatch(/^f\.yaml:\d+:\d+: /)
      }
    }),
    { seed: 1, numRuns: 3000 },
  )
})
