import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readAnswer } from '../../src/engine/answer-file.ts'
import { parseConfig } from '../../src/engine/config/parse.ts'
import { parseBriefPage } from '../../src/engine/groups/brief-page.ts'
import { readSaved } from '../../src/state/project-files.ts'
import { put, World } from '../support/world.ts'

const answerIn = (text) => readAnswer(text, { kind: 'input' })?.answer
const TEXT = 'Café # 1\n  日本'

function saved(content) {
  const path = join(new World().dir, 'file')
  put(path, content)
  return readSaved(path)
}

describe.for([
  ['an answer', 'answer: |\n  Café # 1\n    日本\n', answerIn],
  [
    'a workspace file',
    'name: x\nnotify: |-\n  Café # 1\n    日本\n',
    (text) => parseConfig('workspace', 'f', text).config.notify,
  ],
  ['a brief', '## Next step\nGo\n## Goal\nCafé # 1\n  日本\n', (text) => parseBriefPage(text).goal],
])('%s', ([, text, read]) => {
  test.for([
    ['a byte-order mark', `\ufeff${text}`],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['no last line break', text.trimEnd()],
    ['empty lines around it', `\n\n${text}\n\n`],
  ])('reads the same with %s', ([, variant]) => expect(read(saved(variant))).toBe(TEXT))
})

test.for(['latin1', 'utf16le'])('a file in %s is refused, never misread', (encoding) => {
  expect(() => saved(Buffer.from('answer: Café\n', encoding))).toThrow(/utf-8/i)
})

test.for([
  ['answer: 007', '007'],
  ['answer: no', 'no'],
  ['answer: 4.10', '4.10'],
  ['answer: C:\\new#1', 'C:\\new#1'],
  ['answer: one\n  two', 'one\ntwo'],
  ['answer: "half a sen\nready: false', undefined],
  ['', undefined],
])('the form %j gives %j', ([text, answer]) => expect(answerIn(text)).toBe(answer))

test.for([
  ['answer: see issue #12', 'drop the part of this text that starts with #'],
  ['answer: &more text', 'drop the part of this text that starts with &'],
  ['answer: !important', 'leading !'],
  ['answer: "C:\\new"', 'change the \\'],
  ['answer: use this: that', 'put it in quotes'],
  ['answer: [a, b]', 'as a list'],
  ['answer: one\nanswer: two', 'given twice'],
  ['Answer: one', 'Did you mean answer'],
  ['answer:\u00a0one\nready: true', 'no-break space'],
  ['```yaml\nanswer: one\n```', 'Markdown fence'],
])('the form %j is refused with the cause', ([text, cause]) => expect(() => answerIn(text)).toThrow(cause))
