import { expect, test } from 'vitest'
import { cast } from '../agents/support.ts'
import { expectRefusal } from '../stages/support.ts'
import { Repo } from '../support/world.ts'

test('bad input exits 2 with its cause and a hint, and nothing is started or written', async () => {
  const files = {
    '.warpforge/workflows/broken.yaml': 'name: Broken\nreview:\n  max_rounds: many\n',
    '.warpforge/workflows/stranger.yaml': { name: 'Stranger', fix: { agent: 'touch started' } },
    'latin.txt': Buffer.from('café', 'latin1'),
    'large.txt': 'x'.repeat(512 * 1024 + 1),
  }
  const repo = cast({}, { files })
  const task = (...options) => ['run', 'Add subtraction', ...options]
  for (const [args, cause] of [
    [['run', ' \n'], /task is empty/],
    [['run', '--file', 'latin.txt'], /cannot be read from latin.txt/],
    [task('--file', 'sum.js'), /two tasks/],
    [task('--workflow', 'review-lop'), /Did you mean review-loop/],
    [task('--workflow', 'broken'), /broken.yaml:3:15/],
    [task('--workflow', 'stranger'), /no agent "touch started"/],
    [task('--agent', 'codr'), /Did you mean coder/],
    [task('--attach', 'sum.js:5-9'), /not a range of its 1 line/],
    [task('--attach', '../coder.script'), /outside the working tree/],
    [task('--attach', 'large.txt'), /512 KiB/],
    [['review', '--base', 'nowhere'], /no commit "nowhere"/],
    [['resume', 'nothing'], /no run "nothing"/],
  ])
    await expectRefusal(repo, args, cause)
  await expectRefusal(new Repo(repo.world, repo.world.env.HOME), task(), /git repository/)
  expect(repo.git('for-each-ref', 'refs/warpforge', 'refs/notes')).toBe('')
  expect(repo.git('status', '--short', '--ignored')).toBe('')
  expect(repo.world.events('coder', 'start')).toEqual([])
})
