import { expect } from 'vitest'
import { ok } from '../notes/support.ts'
import { filesOf, lines, repoWhere, sh, worktreeOf } from '../stages/support.ts'
import { EVERY_WRITE, sweep } from './sweep.ts'

const CHANGE = 'mv list moved && echo 2 | tee -a sum.js && rm -r gone swap && mkdir swap && echo in > swap/in'

for (const command of ['apply', 'undo']) {
  sweep(command, async () => {
    const repo = repoWhere(CHANGE, { files: { list: lines(), swap: 'file', 'gone/a': 'a' } })
    const original = filesOf(repo)
    const run = await repo.run('--worktree')
    repo.write('mine', 'mine')
    if (command === 'undo') await ok(repo, 'apply', run.id)
    const before = filesOf(repo)
    const after = { ...(command === 'undo' ? original : filesOf(worktreeOf(repo, run))), mine: 'mine' }
    const isPending = () => sh(repo, 'find .git/warpforge -path "*/rewrites/*.json"') !== ''
    const marks = () => JSON.parse(repo.git('cat-file', 'blob', `refs/warpforge/runs/${run.id}:state.json`)).marks
    const args = [command, run.id]
    return {
      repo,
      args,
      points: EVERY_WRITE,
      async recover() {
        for (const [path, content] of Object.entries(filesOf(repo)))
          expect([before[path], after[path]]).toContain(content)
        // An undo that had done all its work is reversed by a second one.
        if (isPending() || !marks().undone) await ok(repo, ...args)
      },
      outcome: () => ({ files: filesOf(repo), marks: marks(), pending: isPending() }),
      expected: { files: after, pending: false },
    }
  })
}
