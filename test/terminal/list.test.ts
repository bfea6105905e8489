import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { approve, ask, edit, gate } from '../support/script.ts'
import { openRepo, Repo, World } from '../support/world.ts'

const sections = async (repo, ...options) => (await repo.warpforge('list', ...options)).map((run) => run.section)

test('what needs you comes first, runs stand under their group, and a damaged record hides nothing', async () => {
  const repo = openRepo('calculator', {
    coder: [edit('one'), ask('Which?'), gate('go'), edit('two')],
    reviewer: [approve()],
  })
  await repo.cli('group', 'create', 'billing')
  const approved = await repo.run('--group', 'billing')
  const waiting = await repo.run()
  const running = await repo.run('--detach')
  repo.git('update-ref', 'refs/warpforge/runs/broken', 'HEAD')

  expect((await repo.cli('list')).stdout.split('\n').map((line) => line.trim().split('  ')[0])).toEqual([
    ...['Needs you (1)', waiting.id, '', 'Running (1)', running.id, ''],
    ...['Needs review (1)', 'billing', approved.id, '', 'Unreadable (1)', 'broken', ''],
  ])
  expect((await repo.warpforge('list')).at(-1)).toMatchObject({ id: 'broken', error: 'it is damaged' })
  expect(await repo.warpforge('list', '--group', 'Billing')).toMatchObject([{ id: approved.id, group: 'billing' }])
  expect(await repo.cli('list', '--group', 'biling')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean billing'),
  })
  await repo.cli('stop', running.id)
  expect((await repo.warpforge('list')).find(({ id }) => id === running.id).section).toBe('done')
})

test('a run needs review until its change is committed, alone or with other work', async () => {
  const repo = openRepo('calculator', { coder: [edit('one'), edit('two'), edit('three')], reviewer: [approve()] })
  await repo.run()
  repo.git('commit', '--allow-empty', '-m', 'Something else')
  expect(await sections(repo)).toEqual(['needs_review'])
  repo.commit()
  expect(await sections(repo)).toEqual(['done'])

  await repo.run()
  expect(await sections(repo)).toEqual(['needs_review', 'done'])
  repo.write('notes.txt', 'mine')
  repo.commit()
  expect(await sections(repo)).toEqual(['done', 'done'])

  const { updatedAt } = await repo.run()
  repo.write('sum.js', 'three, touched up')
  repo.world.env.GIT_COMMITTER_DATE = new Date(updatedAt + 60_000).toISOString()
  repo.commit()
  expect(await sections(repo)).toEqual(['done', 'done', 'done'])
})

test('--all lists every repository that is still there, from anywhere', async () => {
  const world = new World({ coder: [ask('Which?')], reviewer: [approve()] })
  const repos = ['api', 'web', 'gone'].map((name) => world.repo('calculator', { name }))
  await Promise.all(repos.map((repo) => repo.run()))
  rmSync(repos[2].dir, { recursive: true })
  const listed = await new Repo(world, world.dir).warpforge('list', '--all')
  expect(listed.map((run) => run.repository).sort()).toEqual([repos[0].dir, repos[1].dir])
  expect(await sections(repos[0])).toEqual(['needs_you'])
})
