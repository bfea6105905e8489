import { expect, test } from 'vitest'
import { approve, edit, reply, shell } from '../support/script.ts'
import { openRepo } from '../support/world.ts'
import { expectSound, sh } from './support.ts'

const library = (path) => `git init -q ${path}; (cd ${path}; echo old > a.js; git add .; git commit -qm library)`
const add = (from, path) => `git -c protocol.file.allow=always submodule -q add "${from}" ${path}; git commit -qm add`
const SUBMODULE = `${library('../library')}; ${add('$PWD/../library', 'lib')}`
const EDIT = 'echo edited > lib/a.js'

test.for([
  ['an edit in a submodule', SUBMODULE, EDIT],
  ['a new file in a submodule', SUBMODULE, 'echo edited > lib/new.js', 'lib/new.js'],
  ['a commit in a submodule', SUBMODULE, `${EDIT}; git -C lib commit -qam edit`],
  ['an edit in a submodule that had one already', `${SUBMODULE}; echo mine > lib/a.js`, EDIT],
  ['an edit in a submodule that git is told to ignore', `${SUBMODULE}; git config submodule.lib.ignore all`, EDIT],
  ['a file in a submodule that is not checked out', `${SUBMODULE}; git submodule -q deinit lib`, EDIT],
  [
    'an edit in a submodule of a submodule',
    `${SUBMODULE}; (cd lib; ${add('$PWD/../../library', 'deep')})`,
    'echo edited > lib/deep/a.js',
    'lib/deep/a.js',
  ],
  ['an edit in a nested repository', library('lib'), EDIT],
  ['an edit in a nested repository with no commit', 'git init -q lib', EDIT],
  ['a repository that the agent makes', '', `git init -q lib; ${EDIT}`],
])('%s is reviewed, and outlasts git gc', async ([, setup, act, path = 'lib/a.js']) => {
  const repo = openRepo('calculator', { coder: [shell(act), reply('Done.')], reviewer: approve() })
  sh(repo, setup)
  expect(await repo.run()).toMatchObject({ outcome: 'approved' })
  const hunk = new RegExp(`\\+\\+\\+ b/${path}\n@@.*\n(-.*\n)?\\+edited`)
  expect(repo.world.prompts('reviewer')[0]).toMatch(hunk)
  sh(repo, 'git -C lib gc -q --prune=now')
  expect((await repo.cli('diff')).stdout).toMatch(hunk)
  expectSound(repo)
})

test('a clean submodule is in the snapshot as a commit has it, so the commit verifies', async () => {
  const repo = openRepo('calculator', { coder: edit('draft'), reviewer: approve() })
  sh(repo, SUBMODULE)
  await repo.run()
  repo.commit()
  expect((await repo.cli('verify')).code).toBe(0)
  expect(repo.git('-C', 'lib', 'for-each-ref', 'refs/warpforge')).toBe('')
})

test('a reviewer’s edit in a submodule voids its verdict, and restore takes it back', async () => {
  const repo = openRepo('calculator', { coder: edit('draft'), reviewer: [shell(EDIT), approve(), approve()] })
  sh(repo, SUBMODULE)
  const run = await repo.run()
  expect(run.question).toMatchObject({ kind: 'tree_changed', text: expect.stringContaining('lib/a.js') })
  expect(await repo.answer(run, { answer: 'restore' })).toMatchObject({ outcome: 'approved' })
  expect(repo.read('lib/a.js')).toBe('old\n')
})
