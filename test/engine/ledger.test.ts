import { expect, test } from 'vitest'
import { enterReview } from '../../src/engine/findings/ledger.ts'

const NULL_USER = { severity: 'high', file: 'login.js', line: 10, description: 'A null user crashes the login handler' }

function enter(ledger, name, ...reports) {
  const source = { panel: 'implement/0', seat: name, name, round: 1 }
  return enterReview(ledger, { verdict: 'request_changes', reports }, source).blocking
}

test.each([
  ['the same words on a line that has moved', 'first', { line: 80 }, 'F1'],
  ['its id with other words', 'first', { id: 'F1', description: 'Still broken' }, 'F1'],
  ['a second opinion nearby', 'second', { line: 12, description: 'The login handler crashes if user is null' }, 'F1'],
  ['another fault on the same line', 'second', { description: 'The password is written to the log' }, 'F2'],
  ['the same words in another file', 'first', { file: 'logout.js' }, 'F2'],
  ['its id on a fault in another file', 'first', { id: 'F1', file: 'db.js', description: 'Leaks a handle' }, 'F2'],
])('a report with %s', (_, reviewer, change, id) => {
  const ledger = []
  enter(ledger, 'first', NULL_USER)
  expect(enter(ledger, reviewer, { ...NULL_USER, ...change })).toEqual([id])
})

test('two reports in one review stay two, however alike', () => {
  expect(enter([], 'first', NULL_USER, { ...NULL_USER, line: 11 })).toEqual(['F1', 'F2'])
})

test('a waiver covers the finding when it comes again, and not a new fault under its id', () => {
  const ledger = []
  enter(ledger, 'first', NULL_USER)
  ledger[0].status = 'waived'
  enter(ledger, 'second', NULL_USER)
  enter(ledger, 'first', { ...NULL_USER, id: 'F1', description: 'Any password logs the user in' })
  expect(ledger.map(({ status }) => status)).toEqual(['waived', 'open'])
})
