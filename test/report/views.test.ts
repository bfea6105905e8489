import fc from 'fast-check'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { inline } from '../../src/views/report/markdown.ts'
import { readPatch } from '../../src/views/report/page/diff-rows.ts'
import { spansOf } from '../../src/views/report/page/spans.ts'

test('any text in a line of Markdown gives nothing but text and code', () => {
  const pieces = [...'``\\*_~<>[]()!&|#@$:  \na1', 'www.a.com', 'http://a.com', '<b>', 'a@b.com']
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(''))
  const staysText = (text) => {
    const html = marked.parse(`Label: ${inline(text)} and ${inline(text)}`)
    expect(html.replace(/<code>.*?<\/code>/g, '')).toMatch(/^<p>[^<@#$`]*<\/p>\n$/)
  }
  fc.assert(fc.property(texts, staysText), { seed: 7, numRuns: 3000 })
})

test('rows keep their numbers across hunks, and lines that look like headers stay lines', () => {
  const head = 'diff --git a/f b/f\nold mode 100644\nnew mode 100755\n--- a/f\n+++ b/f\n'
  const patch = `${head}@@ -1 +1 @@\n--- a\n+++ b\n@@ -9,2 +9 @@\n same\r\n-last\n\\ No newline at end of file`
  const { notes, rows, cut } = readPatch(patch, 10)
  expect({ notes, cut }).toEqual({ notes: ['mode 100644 to 100755'], cut: false })
  expect(rows.filter(({ kind }) => kind !== 'note').map(({ before, after, text }) => [before, after, text])).toEqual([
    [1, undefined, '-- a'],
    [undefined, 1, '++ b'],
    [9, 9, 'same'],
    [10, undefined, 'last'],
  ])
})

test('the time chart leaves out long waits, and the time after a kill', () => {
  const turn = (step, from, to, end = 'done') => [
    { type: 'step_started', step, who: step, at: from },
    { type: 'step_ended', step, end, at: to },
  ]
  const journal = [turn('a', 1000, 3000), turn('b', 3000, 60_000, 'interrupted'), turn('b', 60_000, 61_000)].flat()
  expect(spansOf(journal)).toMatchObject({
    spans: [
      { from: 0, to: 2000 },
      { from: 2000, to: 2000 },
      { from: 2000, to: 3000 },
    ],
    waits: [{ at: 2000, ms: 57_000 }],
    length: 3000,
  })
})

test('the time chart does not draw a wait for permission as work', () => {
  const journal = [
    { type: 'step_started', step: 'a', at: 0 },
    { type: 'question', id: 'q1', kind: 'permission', at: 1000 },
    { type: 'answer', id: 'q1', at: 61_000 },
    { type: 'step_ended', step: 'a', end: 'done', at: 63_000 },
  ]
  expect(spansOf(journal)).toMatchObject({ waits: [{ at: 1000, ms: 60_000 }], length: 3000 })
})
