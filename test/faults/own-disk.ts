// Moves a repository to a small disk that only the test's own commands see. It needs Linux, and no privileges.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { CLI } from '../support/paths.ts'

export const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'disk', '/tmp']).status === 0

export async function onOwnDisk({ dir, world }) {
  const mount = 'cp -a "$0" "$0.first"; mount -t tmpfs -o size=4m disk "$0"; cp -a "$0.first/." "$0"; echo; exec cat'
  const holder = spawn('unshare', ['-rm', 'sh', '-ec', mount, dir])
  world.children.push(holder)
  await once(holder.stdout, 'data')

  function run(...command) {
    const enter = ['-t', holder.pid, '-U', '-m', '--preserve-credentials', 'sh', '-c', 'cd "$0" && exec "$@"', dir]
    const { status, stdout, stderr } = spawnSync('nsenter', [...enter, ...command], {
      env: world.env,
      encoding: 'utf8',
    })
    return { code: status, stdout, stderr }
  }
  function sh(script) {
    const { code, stdout, stderr } = run('sh', '-ec', script)
    if (code !== 0) throw new Error(`${script}\n${stderr}`)
    return stdout
  }
  return {
    sh,
    cli: (...args) => run(process.execPath, CLI, ...args),
    /** Leaves room for this many small files. */
    leave: (pages) => sh(`mount -o remount,nr_blocks=$(($(stat -fc '%b - %f' .) + ${pages})) .`),
    remount: (options) => sh(`mount -o remount,${options} .`),
  }
}
