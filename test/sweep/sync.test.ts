import { expect } from 'vitest'
import { expectSound } from '../faults/support.ts'
import { bare, clone, ok, writeBrief } from '../notes/support.ts'
import { approve, edit } from '../support/script.ts'
import { openRepo } from '../support/world.ts'
import { EVERY_WRITE, sweep } from './sweep.ts'

sweep('sync', async () => {
  const ours = openRepo('calculator', { coder: [edit('ours'), edit('theirs')], reviewer: approve() })
  const remote = bare(ours.world)
  ours.git('remote', 'add', 'origin', remote.dir)
  ours.git('push', '-q', 'origin', 'main')
  const theirs = clone(remote, 'theirs')
  await ok(ours, 'group', 'create', 'billing')
  await ok(ours, 'group', 'share', 'billing', 'origin')
  await ok(theirs, 'group', 'join', 'billing', '--from', remote.dir)

  // Each side gets a verdict and a brief that the other lacks.
  ours.git('config', 'url./nowhere.insteadOf', remote.dir)
  for (const repo of [ours, theirs]) {
    await writeBrief(repo, repo === ours ? 'Ours' : 'Theirs')
    await repo.run()
    repo.commit()
  }
  ours.git('config', '--remove-section', 'url./nowhere')
  await ok(theirs, 'sync')

  const notesOf = (repo) => repo.git('for-each-ref', '--format=%(refname) %(tree)', 'refs/notes')
  return {
    repo: ours,
    args: ['sync'],
    points: EVERY_WRITE,
    recover: () => ok(ours, 'sync'),
    outcome() {
      expectSound(remote)
      expect(notesOf(remote)).toBe(notesOf(ours))
      return {
        notes: notesOf(ours),
        noted: ours.git('notes', '--ref=warpforge/verdicts', 'list').split('\n').length,
        leftovers: ours.git('for-each-ref', 'refs/warpforge/incoming'),
      }
    },
    // Two trees, and the commit of each.
    expected: { noted: 4, leftovers: '' },
  }
})
