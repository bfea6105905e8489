import fc from 'fast-check'
import { expect, test } from 'vitest'
import { checkBrief, describeBrief } from '../../src/engine/brief.ts'
import { parseBriefPage, renderBriefPage } from '../../src/engine/groups/brief-page.ts'

const least = { goal: 'Cents', nextStep: 'Ship' }
const stamps = { author: 'agent', writtenAt: 0 }
const full = '😀'.repeat(2000)

test('limits count code points, and blank slots are cleared', () => {
  const slots = { goal: full, nextStep: full, approach: full, decisions: full }
  expect(checkBrief({ ...slots, ruledOut: ' \n', corrections: null, workflow: true })).toEqual(slots)
})

test.each([
  [{ ...least, approach: `${full}x` }, /approach has 2001 .* 2000/],
  [{ ...least, goal: full, approach: full, decisions: full, ruledOut: full }, /8004 .* 8000/],
  [{ ...least, decisions: ['a'] }, /decisions is not text/],
  [{ ...least, goal: 'a\u0085' }, /U\+0085/],
  [{ goal: 'Cents', nextStep: '\t' }, /nextStep is blank/],
  [null, /goal is blank/],
])('bad brief %# is refused with its cause', (input, cause) => {
  expect(() => checkBrief(input)).toThrow(cause)
})

test('a successor is told who wrote the brief, and the next step last', () => {
  expect(describeBrief({ ...least, corrections: 'No floats', ...stamps })).toMatch(
    /^An agent's unchecked account .*\n\nGoal: Cents\n\nCorrections: No floats\n\nNext step: Ship$/,
  )
})

test('any slot survives the Markdown page', () => {
  const piece = fc.constantFrom(
    '\n',
    '\n',
    '\\',
    '## Goal',
    '# next step:',
    '<!-- warpforge: ',
    '-->',
    ' ',
    'é',
    '## Other',
  )
  const text = fc.array(piece).map((pieces) => pieces.join('').trim() || 'x')
  const survives = (slots) => {
    expect(parseBriefPage(renderBriefPage([{ ...slots, ...stamps }]))).toEqual(slots)
  }
  fc.assert(fc.property(fc.record({ goal: text, ruledOut: text, nextStep: text }), survives), {
    seed: 1,
    numRuns: 1000,
  })
})

test.each([
  ['Stray text\n## Goal\nCents', /Line 1 is in no section/],
  ['## Goal\ncaf\ufffd\n## Next step\nShip', /Line 2 is not UTF-8/],
])('page %# is refused, as taking it up would lose text', (page, cause) => {
  expect(() => parseBriefPage(page)).toThrow(cause)
})
