import assert from 'node:assert/strict'
import { test } from 'node:test'
import { sum } from './sum.js'

test('sum adds', () => assert.equal(sum(2, 3), 5))
