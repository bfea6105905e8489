import {
  approve,
  block,
  endTurn,
  finding,
  reject,
  reply,
  say,
  shell,
  sleep,
  useTool,
  write,
} from '../support/script.ts'
import { openRepo } from '../support/world.ts'

const source = (body) =>
  `export function sum(a, b) {\n  return a + b\n}\n\nexport function divide(a, b) {\n${body}\n}\n`
const spend = (inputTokens, outputTokens) => endTurn({ usage: { inputTokens, outputTokens, totalTokens: 0 } })

export const SECRET = 'sk-not-for-sharing'

/** Two rounds: one finding is fixed, one is advisory, and one is disputed and then waived. One reviewer abstains. */
export async function eventfulRun() {
  const zero = finding('`divide(1, 0)` gives Infinity. Callers expect a RangeError.', { line: 6 })
  const types = finding('Strings are coerced without a word.', { line: 5, severity: 'medium' })
  const docs = finding('The README does not mention division.', { file: 'README.md', line: 2, severity: 'low' })
  const scripts = {
    coder: [
      useTool(`cat .env: ${SECRET}`),
      write('sum.js', source('  return a / b')),
      write('README.md', '# Calculator\nAdds two numbers, and more.\n'),
      shell('git mv old.txt new.txt'),
      sleep(300),
      say('Added `divide`.'),
      spend(18_400, 950),
      write('sum.js', source("  if (b === 0) throw new RangeError('Division by zero')\n  return a / b")),
      say(`Guarded.${block({ responses: [{ id: 'F2', status: 'disputed', reason: 'sum coerces them too.' }] })}`),
      spend(6200, 310),
    ],
    correctness: [reject(zero, types), reject({ ...types, id: 'F2' })],
    style: [approve(docs)],
    security: [reply('Let me think about it.')],
  }
  const repo = openRepo('calculator', scripts, {
    config: { checks: ['node --check sum.js'] },
    review: { max_rounds: 2, reviewers: ['correctness', 'style', 'security'].map((agent) => ({ agent })) },
    files: { 'README.md': '# Calculator\nAdds two numbers.\n', 'old.txt': 'Moved as it is.\n' },
  })
  const waiting = await repo.warpforge('run', 'Add division to the calculator', '--no-wait')
  const run = await repo.answer(waiting, { answer: 'waive', note: 'Coercion is out of scope.' })
  return { repo, run }
}
