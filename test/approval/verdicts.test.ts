import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { repoWhere } from '../stages/support.ts'
import { Repo } from '../support/world.ts'

test('twenty runs that finish at once store twenty notes', { timeout: 180_000 }, async () => {
  const barrier = 'touch ../$WARPFORGE_RUN.ready; until [ -e ../finish.open ]; do sleep 0.2; done'
  const repo = repoWhere([], { config: { checks: [barrier] } })
  const { world } = repo
  const running = Array.from({ length: 20 }, (_, n) => {
    const linked = new Repo(world, join(world.dir, `linked-${n}`))
    repo.git('worktree', 'add', '-q', '--detach', linked.dir)
    linked.write('sum.js', `version ${n}`)
    return linked.warpforge('review', '--no-wait')
  })
  const ready = () => readdirSync(world.dir).filter((name) => name.endsWith('.ready'))
  await expect.poll(ready, { timeout: 120_000 }).toHaveLength(20)
  world.open('finish')
  for (const { id, tree } of await Promise.all(running))
    expect(repo.git('notes', '--ref=warpforge/verdicts', 'show', tree)).toContain(`Approved by run ${id}`)
})
