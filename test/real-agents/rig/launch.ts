// `npm run with-agents -- SCRIPT [ARG...]` installs the real agents, then runs a Node script with them on PATH,
// in an empty environment and a network namespace that has only loopback. Linux only.
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { KNOWN_AGENTS } from '../../../src/agents/known.ts'
import { CHOSEN, REAL_AGENTS } from './agents.ts'

const SYSTEM_PATH = '/usr/bin:/bin:/usr/sbin:/sbin'
const CACHE = resolve('.cache/real-agents')
const agentsDir = resolve(process.env.TEST_AGENTS_DIR ?? CACHE)

function giveUp(message) {
  console.error(message)
  process.exit(2)
}

/** The folder of a Node that every agent runs on. */
function nodeForAgents() {
  if (Number.parseInt(process.versions.node, 10) >= 22) return dirname(process.execPath)
  const prefix = join(CACHE, 'node')
  if (!existsSync(join(prefix, 'bin/node'))) {
    const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', 'nodejs=22']
    if (spawnSync('micromamba', args, { stdio: 'inherit' }).status !== 0) {
      giveUp('The agents need Node 22. Run this on Node 22, or install micromamba to have it fetched.')
    }
  }
  return join(prefix, 'bin')
}

function isInstalled(pinned) {
  const [, name, version] = pinned.match(/(.+)@(.+)/)
  const manifest = join(agentsDir, 'node_modules', name, 'package.json')
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version
}

// Root is needed to bring loopback up. The script then runs as the user again, since agents treat root differently.
const [uid, gid] = [process.getuid(), process.getgid()]
const [asRoot, asUser] =
  uid === 0 ? [[], []] : [['--map-root-user'], ['unshare', `--map-user=${uid}`, `--map-group=${gid}`]]
if (
  spawnSync('unshare', ['--net', ...asRoot, 'ip', 'link', 'set', 'lo', 'up'], {
    env: { PATH: SYSTEM_PATH },
    stdio: 'inherit',
  }).status !== 0
) {
  giveUp('The agents are tested in a network namespace, which needs Linux with `unshare`, `ip` and user namespaces.')
}
const nodeDir = nodeForAgents()
// Adapters are tested at the version that Warpforge offers to install.
const packages = CHOSEN.map(
  (id) => KNOWN_AGENTS.find((known) => known.id === id).adapter?.package ?? REAL_AGENTS[id].package,
)
if (!packages.every(isInstalled)) {
  execFileSync('npm', ['install', '--prefix', agentsDir, '--save-exact', '--no-audit', '--no-fund', ...packages], {
    env: { ...process.env, PATH: `${nodeDir}:${process.env.PATH}` },
    stdio: 'inherit',
  })
}

const inside = [
  'sh',
  '-c',
  'ip link set lo up && exec "$@"',
  'sh',
  ...asUser,
  process.execPath,
  ...process.argv.slice(2),
]
const { status } = spawnSync('unshare', ['--net', ...asRoot, ...inside], {
  env: {
    PATH: [join(agentsDir, 'node_modules/.bin'), nodeDir, SYSTEM_PATH].join(':'),
    TEST_AGENTS: CHOSEN.join(),
    CI: process.env.CI,
    NO_COLOR: process.stdout.isTTY ? process.env.NO_COLOR : '1',
  },
  stdio: 'inherit',
})
process.exit(status ?? 1)
