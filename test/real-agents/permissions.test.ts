import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { processesIn } from '../support/processes.ts'
import { edit } from '../support/script.ts'
import { CHOSEN } from './rig/agents.ts'
import { callTool, inOrder, runShell, text, writeFile } from './rig/moves.ts'
import { approval, authorDoes } from './rig/parts.ts'
import { openRealRepo } from './rig/world.ts'

/** Makes each move once, whether or not a refusal ends the agent's turn in between, and then stays with the last. */
const oneByOne =
  (...moves) =>
  () =>
    moves.length > 1 ? moves.shift() : moves[0]

describe.for(CHOSEN)('%s', (agent) => {
  test('an allowed command runs, and any other waits for a person', async () => {
    const { repo, model } = await openRealRepo(agent, { config: { allow: ['cp *'] } })
    const [copy, touch] = [runShell('cp sum.js copy.js'), runShell('touch made')]
    model.script = oneByOne(copy, touch)
    const run = await repo.run()
    expect(run.question).toMatchObject({ kind: 'permission', text: expect.stringContaining('touch made') })
    expect([repo.has('copy.js'), repo.has('made')]).toEqual([true, false])

    model.script = authorDoes(oneByOne(touch, text('Done.')))
    expect(await repo.answer(run, { answer: 'allow' })).toMatchObject({ question: null, outcome: 'approved' })
    expect(repo.has('made')).toBe(true)
  })

  test('a refusal does not end the work, and nothing is written outside, in .git or among the runs', async () => {
    const { repo, model, world } = await openRealRepo(agent, { config: { permissions: 'deny' } })
    const forbidden = [
      join(repo.dir, '.git/made'),
      join(repo.dir, '.warpforge/runs/made'),
      join(world.env.HOME, 'made'),
    ]
    const writes = [...forbidden, join(repo.dir, 'new.js')].map((path) => writeFile(path, 'new\n'))
    model.script = authorDoes(oneByOne(runShell('touch made'), ...writes, text('Done.')))

    expect(await repo.run()).toMatchObject({ question: null, outcome: 'approved' })
    expect(repo.git('status', '--porcelain')).toBe('?? new.js')
    expect(forbidden.filter(existsSync)).toEqual([])
  })

  test('a reviewer cannot edit, and still gives its verdict', async () => {
    const options = { scripts: { coder: edit('changed') }, review: { reviewers: [{ agent }] } }
    const { repo, model } = await openRealRepo('coder', options)
    model.script = oneByOne(writeFile(join(repo.dir, 'new.js'), 'new\n'), runShell('touch made'), approval)

    expect(await repo.run()).toMatchObject({ question: null, outcome: 'approved' })
    expect(model.requests).toHaveLength(3)
    expect(repo.git('status', '--porcelain')).toBe(' M sum.js')
  })

  test('its shell command does not outlive a killed driver', async () => {
    const { repo, model, world } = await openRealRepo(agent, { config: { permissions: 'all' } })
    model.script = inOrder(runShell('touch started && tail -f sum.js'), text('Done.'))
    const { child } = repo.start(['run', 'Add subtraction'])
    await expect.poll(() => repo.has('started')).toBe(true)
    child.kill('SIGKILL')
    await expect.poll(() => processesIn(world.dir), { timeout: 2000 }).toEqual([])
  })
})

test.runIf(CHOSEN.includes('codex'))(
  'codex changes nothing from inside its sandbox, nor by moving a file',
  async () => {
    const { repo, model } = await openRealRepo('codex', { config: { permissions: 'deny' } })
    const move = '*** Begin Patch\n*** Update File: sum.js\n*** Move to: .git/moved\n@@\n+// Moved\n*** End Patch'
    model.script = oneByOne(
      callTool('exec_command', { cmd: 'touch made' }),
      callTool('apply_patch', move),
      text('Done.'),
    )

    expect(await repo.run()).toMatchObject({ question: null, outcome: 'no_change' })
    expect(repo.has('.git/moved')).toBe(false)
  },
)
