import { copyFileSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { BUNDLES, put, type Sandbox } from '../support/sandbox.ts'
import { installPeer } from './install.ts'
import { type Cast, REVIEWERS, ROLES, scripted, TASK, type Tool } from './tool.ts'

export function acpx(folder: string, cast: Cast = scripted): Tool {
  const modules = installPeer(folder, 'acpx', '0.19.1')
  const cli = [process.execPath, join(modules, 'acpx/dist/cli.js')]
  const configure = ({ home }: Sandbox): void => {
    const agents = Object.fromEntries(ROLES.map((role) => [role, { argv: cast(role) }]))
    put(join(home, '.acpx/config.json'), JSON.stringify({ defaultAgent: 'coder', agents }))
  }
  return {
    name: 'acpx',
    cli,
    installed: () => modules,
    loop(box) {
      configure(box)
      const flow = join(box.home, 'loop.flow.mjs')
      copyFileSync(join(BUNDLES, 'acpx-flow.js'), flow)
      const input = JSON.stringify({ task: TASK, reviewers: REVIEWERS })
      return [...cli, '--approve-all', 'flow', 'run', flow, '--input-json', input]
    },
    /** Saved sessions, as it has no list of flow runs. */
    async list(box, entries) {
      configure(box)
      await box.run([...cli, 'coder', 'sessions', 'new', '--name', 'first'])
      const store = join(box.home, '.acpx/sessions')
      rmSync(join(store, 'index.json'), { force: true })
      const saved = `${readdirSync(store).find((name) => name.endsWith('.json'))}`
      const first = JSON.parse(readFileSync(join(store, saved), 'utf8'))
      for (let index = 1; index < entries; index++) {
        const name = `entry-${index}`
        put(join(store, `${name}.json`), JSON.stringify({ ...first, name, acpx_record_id: name, acp_session_id: name }))
      }
      return [...cli, 'coder', 'sessions', 'list', '--local']
    },
  }
}
