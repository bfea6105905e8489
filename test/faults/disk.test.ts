import { expect, test } from 'vitest'
import { approve, ask, edit } from '../support/script.ts'
import { openRepo } from '../support/world.ts'
import { canMount, onOwnDisk } from './own-disk.ts'

const ROOMS = process.env.SWEEP === 'full' ? Array.from({ length: 70 }, (_, room) => room) : [0, 7, 23]

test.skipIf(!canMount).for(ROOMS)(
  'a run with room for %i more files says so, and goes on once there is more',
  async (room) => {
    const repo = openRepo('calculator', { coder: edit('draft'), reviewer: approve() }, { config: { checks: ['true'] } })
    const disk = await onOwnDisk(repo)
    const start = () => disk.cli('run', 'Edit', '--no-wait')
    const listed = () => JSON.parse(disk.cli('list', '--all', '--json').stdout)
    disk.leave(room)
    const { code, stderr } = start()
    if (code !== 0) expect(stderr).toContain('Free some disk space')
    const [run] = listed()
    if (run) expect(disk.cli('show').code).toBe(0)

    disk.remount('size=4m')
    if (!run) start()
    else if (run.status === 'waiting') disk.sh(`echo 'answer: retry' > .warpforge/runs/${run.id}/answer.yaml`)
    if (run && run.status !== 'finished') disk.cli('resume', '--no-wait')
    expect(listed()).toMatchObject([{ outcome: 'approved' }])
    expect(disk.sh('git fsck --strict --no-dangling 2>&1; git status --porcelain; cat sum.js')).toBe(
      ' M sum.js\ndraft\n',
    )
  },
)

test.skipIf(!canMount).for([
  ['full', (disk) => disk.leave(0), 'Free some disk space'],
  ['read-only', (disk) => disk.remount('ro'), 'Check that you may write there'],
])('on a %s disk a run can be read, and what would write is refused', async ([, spoil, hint]) => {
  const repo = openRepo('calculator', { coder: ask('Which port?'), reviewer: approve() })
  await repo.run()
  const disk = await onOwnDisk(repo)
  spoil(disk)
  for (const args of [['run', 'Edit'], ['resume'], ['answer', '8080'], ['stop']]) {
    expect(disk.cli(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(hint) })
  }
  for (const command of ['show', 'log']) expect(disk.cli(command).stdout).toContain('Which port?')
  expect(JSON.parse(disk.cli('list', '--json').stdout)).toMatchObject([{ status: 'waiting' }])
  expect(repo.world.prompts('coder')).toHaveLength(1)
})
