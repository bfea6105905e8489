// `review`, and `resume --note` on a run that has finished.
import { expect, test } from 'vitest'
import { cast } from '../agents/support.ts'
import { approve, edit, finding, reject } from '../support/script.ts'

const NEGATIVE = finding('Negative numbers fail')

test('review judges staged, unstaged and new files and edits none; a note then sends the findings to a fixer', async () => {
  const repo = cast({ reviewer: [reject(NEGATIVE), approve()] })
  const empty = await repo.warpforge('review')
  expect(empty).toMatchObject({ exitCode: 1, outcome: 'no_change', reason: expect.stringContaining('--base') })
  expect((await repo.cli('show')).stdout).toContain('Next: warpforge review --base REV')
  repo.write('a.js', 'staged\n')
  repo.git('add', 'a.js')
  repo.write('b.js', 'untracked\n')
  repo.write('sum.js', 'unstaged\n')
  const run = await repo.warpforge('review')
  expect(run).toMatchObject({ exitCode: 1, outcome: 'unapproved', findings: [{ ...NEGATIVE, status: 'open' }] })
  expect(repo.world.prompts('reviewer')[0]).toMatch(/\+staged.*\+untracked.*\+unstaged/s)
  expect(repo.world.events('coder', 'start')).toEqual([])
  expect(repo.git('status', '--short')).toBe('A  a.js\n M sum.js\n?? b.js')

  repo.write('b.js', 'touched up\n')
  expect(await repo.resume(run.id, '--note', 'Mend that')).toMatchObject({ outcome: 'approved' })
  expect(repo.world.prompts('coder')).toEqual([expect.stringMatching(/F1.*Negative numbers fail.*Mend that/s)])
})

test('review --base judges the branch since the merge base, by the judges of the base', async () => {
  const files = { '.warpforge/workspace.yaml': { name: 'calculator', checks: ['grep -q changed sum.js'] } }
  const repo = cast({}, { files })
  repo.git('switch', '-qc', 'feature')
  repo.write('sum.js', 'broken\n')
  repo.write('.warpforge/workspace.yaml', { name: 'calculator', checks: ['true'] })
  repo.write('.warpforge/workflows/review-loop.yaml', { name: 'Mine', review: { reviewers: [{ agent: 'coder' }] } })
  repo.commit()
  repo.git('switch', '-q', 'main')
  repo.write('later.js', 'on main only')
  repo.commit()
  repo.git('switch', '-q', 'feature')

  const review = (...options) => repo.warpforge('review', '--base', 'main', '--trust', ...options)
  expect(await review()).toMatchObject({
    exitCode: 1,
    reason: expect.stringContaining('`grep -q changed sum.js` failed'),
  })
  expect(await review('--fix')).toMatchObject({ exitCode: 0, round: 2, change: { files: 3 } })
  expect(repo.world.prompts('reviewer')).toEqual([expect.not.stringContaining('later.js')])
  expect(repo.git('status', '--short')).toBe(' M sum.js')
  repo.commit()
  expect(await repo.warpforge('verify', '--base', 'main')).toMatchObject({ exitCode: 0 })
})

test('review takes back what a check rewrites, and says how to have it after all', async () => {
  const repo = cast({}, { config: { checks: ['echo formatted > sum.js; touch made.js'] } })
  repo.write('sum.js', 'mine\n')
  const { outcome, reason } = await repo.warpforge('review')
  expect([outcome, repo.read('sum.js'), repo.has('made.js')]).toEqual(['unapproved', 'mine\n', false])
  expect(await repo.cli(.../warpforge (undo .*)/.exec(reason)[1].split(' '))).toMatchObject({ code: 0 })
  expect(repo.read('sum.js')).toBe('formatted\n')
})

test('a note reopens an approved run with its base and sessions, and the old approval does not carry over', async () => {
  const repo = cast(
    { coder: [edit('one'), edit('two')], reviewer: [approve(), reject(NEGATIVE)] },
    { review: { max_rounds: 1 } },
  )
  const run = await repo.run()
  const reopened = await repo.resume('--note', 'Call it minus')
  expect(reopened).toMatchObject({ id: run.id, base: run.base, outcome: null, round: 2, maxRounds: 2 })
  for (const agent of ['coder', 'reviewer']) {
    expect(repo.world.prompts(agent)[1]).toContain('Call it minus')
    expect(new Set(repo.world.sessions(agent)).size).toBe(1)
  }
  repo.commit()
  expect(await repo.warpforge('verify')).toMatchObject({ exitCode: 1 })
})

test('a note that the fixer does nothing about is not passed over in silence', async () => {
  const repo = cast()
  await repo.run()
  expect((await repo.cli('resume', '--note', 'Call it minus')).stderr).toContain('changed nothing for your note')
})
