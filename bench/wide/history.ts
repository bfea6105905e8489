// Commands whose cost could grow with a history: of the repository, or of a brief.
import { HANDOFF } from '../../src/engine/handoff/protocol.ts'
import { addCommits, addRevisions } from '../support/fixtures.ts'
import { newFolder, Sandbox } from '../support/sandbox.ts'
import { TASK } from '../tools/tool.ts'
import { cli, configure } from '../tools/warpforge.ts'
import type { WideCase } from './stopwatch.ts'

function bareRepository(box: Sandbox): string {
  const path = newFolder()
  box.git(['init', '-q', '--bare', path])
  return path
}

export const commits: WideCase = {
  unit: 'commits',
  sizes: [10_000, 100_000],
  async measure(watch, size) {
    const box = new Sandbox({ rounds: 1 })
    const ROOT = box.git(['rev-parse', 'HEAD'])
    addCommits(box, size)
    configure(box)
    box.git(['remote', 'add', 'origin', bareRepository(box)])
    const command = watch.commands(box, { TASK, ROOT, UNREVIEWED: box.git(['rev-parse', 'HEAD']) })
    await watch.repeat(async () => {
      await command('run TASK')
      box.commit()
      await command('verify')
      await command('verify UNREVIEWED', 1)
      await command('verify --base ROOT', 1)
      await command('sync')
    })
  },
}

export const brief: WideCase = {
  unit: 'revisions of a brief',
  sizes: [500, 5000],
  async measure(watch, size) {
    const box = new Sandbox({ rounds: 1 })
    configure(box)
    box.env.EDITOR = 'sed -i s/cents/pennies/'
    const { id } = JSON.parse((await box.run(cli('group', 'create', 'billing', '--json'))).stdout)
    await addRevisions(box, id, size)
    await watch.repeat(async (lap) => {
      const values = { TASK, GROUP: 'billing', NEW: `new-${lap}`, HOME: box.dir, REMOTE: bareRepository(box), RUN: '' }
      const command = watch.commands(box, values)
      values.RUN = JSON.parse(await command('run TASK --group GROUP --json')).id
      for (const line of [
        'brief write GROUP --goal cents --next-step convert',
        'brief edit GROUP',
        'brief show GROUP',
        'brief log GROUP',
        'group remove RUN',
        'group add GROUP RUN',
        'group list',
        'group show GROUP',
        'group archive GROUP',
        'group reopen GROUP',
        'group rename GROUP NEW',
        'group rename NEW GROUP',
        'group create NEW',
        'group delete NEW',
      ]) {
        await command(line)
      }
      await watch.tools(box, ['--group', values.GROUP], async (call) => {
        await call('read_brief')
        await call(HANDOFF, { goal: 'cents', nextStep: 'convert', workflow: true })
      })
      await watch.commands(new Sandbox(), values)('group join GROUP --from HOME')
      await command('group share GROUP REMOTE')
      await command('sync')
    })
  },
}
