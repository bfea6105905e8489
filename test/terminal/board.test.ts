import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import which from 'which'
import { approve, ask, edit, failTurn, gate } from '../support/script.ts'
import { openRepo, World } from '../support/world.ts'
import { Terminal, test } from './tmux.ts'

test('the board shows every repository, opens what a run left, and takes answers', async () => {
  const world = new World({
    coder: [edit('one'), ask('Which database?'), ask('Which version?'), edit('two')],
    reviewer: [approve()],
  })
  const [api, web] = ['api', 'web'].map((name) => world.repo('calculator', { name }))
  await api.cli('group', 'create', 'billing')
  await api.run('--group', 'billing')
  const { id } = await web.warpforge('run', 'Fix 請求書の合計が間違っている'.padEnd(90, '。'), '--no-wait')
  symlinkSync(which.sync('less'), join(world.dir, 'pager'))
  // The board opens in the repository with the less urgent run, and the selection still starts on the other.
  const terminal = new Terminal(api, { PAGER: join(world.dir, 'pager'), EDITOR: 'true' })
  terminal.start('echo Before; warpforge watch')
  await terminal.shows(
    /Needs you \(1\)\n +❯ web .*question .*請求書.*…\n\nNeeds review \(1\)\n +billing\n +api .*approved/,
  )

  expect(terminal.screen()).not.toContain('archived')

  terminal.press('a')
  await terminal.shows(/Which database\?.*Your answer/s)
  terminal.type('Postgres')
  await terminal.shows(`Answered ${id}.`)
  await expect.poll(async () => (await web.warpforge('show')).question?.text).toBe('Which version?')
  expect(world.prompts('coder')[2]).toContain('Postgres')
  await web.cli('stop')
  await terminal.shows(/Done \(1\)\n +❯ web .*stopped/)

  terminal.press('k')
  await terminal.shows(/❯ api/)
  for (const [keys, shown] of [
    [['Enter'], /✓ 2-review: reviewer approves/],
    [['d'], /^\+one$/m],
  ]) {
    terminal.press(...keys)
    await terminal.shows(shown)
    terminal.press('q')
    await terminal.shows(/❯ api/)
  }
  terminal.press('l')
  await terminal.shows('❯ 2-review')
  terminal.press('Down', 'Enter')
  await terminal.shows('=== 1-implement: coder')
  terminal.press('q')
  await terminal.shows(/❯ api/)
  terminal.press('b')
  await terminal.shows('The brief is unchanged.')

  await api.cli('group', 'archive', 'billing')
  await terminal.shows(/^Done \(1\).*show archived \(1\)/s)
  terminal.press('z')
  await terminal.shows('billing (archived)')
  api.commit()
  await terminal.shows(/^Done \(2\)/)
  terminal.press('q')
  await terminal.shows(/^Before\nexit 0, restored/)
})

test('the board resumes a run whose answer is saved, and pauses, resumes, stops, reopens and dismisses it', async () => {
  const repo = openRepo('calculator', {
    coder: [ask('Which?'), gate('code'), edit('one')],
    reviewer: [gate('review'), approve()],
  })
  const { id } = await repo.run()
  const terminal = new Terminal(repo)
  terminal.start('warpforge watch')
  await terminal.shows('Needs you (1)')
  repo.write(`.warpforge/runs/${id}/answer.yaml`, 'answer: [')
  await terminal.shows(/error: .*answer\.yaml/s)
  repo.write(`.warpforge/runs/${id}/answer.yaml`, 'answer: This one\n')
  await repo.world.prompted('coder', 2)
  await terminal.shows(/^Running \(1\)/)
  terminal.press('p')
  await terminal.shows('pauses when its current step ends')
  repo.world.open('code')
  await terminal.shows(/Needs you \(1\)\n.*paused/)
  terminal.press('r')
  await repo.world.prompted('reviewer')
  terminal.press('s')
  await terminal.shows(`Stop ${id}?`)
  terminal.press('Down', 'Enter')
  await terminal.shows(/Needs review \(1\)\n.*stopped.*Stopped/s)
  terminal.press('c')
  await terminal.shows(`What should ${id} change?`)
  repo.world.open('review')
  terminal.type('Rename it')
  await terminal.shows(/Needs review \(1\)\n.*approved/)
  expect(repo.world.prompts('coder').at(-1)).toContain('Rename it')
  terminal.press('x')
  await terminal.shows(/^Done \(1\)/)
  terminal.press('C-c')
  await terminal.shows('exit 0, restored')
})

test('the board rings when a run needs you, but not for a rate limit', async () => {
  const repo = openRepo('calculator', {
    coder: [gate('limit'), failTurn({ message: '429 Too Many Requests' }), gate('ask'), ask('Which?')],
    reviewer: [approve()],
  })
  await repo.run('--detach', '--wait')
  const terminal = new Terminal(repo)
  terminal.start('warpforge watch')
  await terminal.shows('Running (1)')
  repo.world.open('limit')
  await repo.world.prompted('coder', 2)
  await terminal.shows('Running (1)')
  expect(terminal.fact('window_bell_flag')).toBe('0')
  repo.world.open('ask')
  await terminal.shows(/Needs you \(1\)\n.*question/)
  await expect.poll(() => terminal.fact('window_bell_flag')).toBe('1')
  await repo.cli('stop')
})
