import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { enterReview } from '../../src/engine/findings/ledger.ts'
import { takeHandoffs } from '../../src/engine/handoff/protocol.ts'
import { readReview } from '../../src/engine/replies/verdict.ts'
import { readWork } from '../../src/engine/replies/work.ts'
import { PROJECT } from '../support/paths.ts'

function replyIn(name) {
  const text = readFileSync(join(PROJECT, 'test/fixtures/replies', `${name}.md`), 'utf8')
  return { closing: text, whole: text, workedLast: false }
}

test.each([
  ['review-of-planted-bugs', 'request_changes', 'high high high medium medium low low'],
  ['repeat-review', 'approve', 'low'],
  ['review-of-sound-change', 'approve', 'low low low'],
])('%s reads as %s', (name, verdict, severities) => {
  const { review, prose } = readReview(replyIn(name))
  expect(review.verdict).toBe(verdict)
  expect(review.reports.map(({ severity }) => severity).join(' ')).toBe(severities)
  expect(review.reports.every(({ file, line }) => file && line)).toBe(true)
  expect(prose).not.toContain('```')
})

test('advice that a later review words anew stays one finding', () => {
  const ledger = []
  for (const [round, name] of ['review-of-planted-bugs', 'repeat-review'].entries()) {
    enterReview(ledger, readReview(replyIn(name)).review, { panel: 'implement/0', seat: 'one', name: 'one', round })
  }
  expect(ledger).toHaveLength(7)
})

test('a fix gives its answers and its brief, and a summary without either', () => {
  const { reply, handoffs } = takeHandoffs(replyIn('fix'))
  const { responses, prose } = readWork(reply)
  expect(responses.map(({ id, disputed }) => !disputed && id)).toEqual(['F1', 'F2', 'F3', 'F4', 'F5'])
  expect(handoffs).toHaveLength(1)
  expect(prose).toMatch(/^I reproduced all five/)
  expect(prose).not.toContain('```')
})

test('a plan is kept whole', () => {
  const reply = replyIn('plan')
  expect(readWork(reply)).toEqual({ prose: reply.whole.trim(), responses: [] })
})
