import { execFileSync } from 'node:child_process'
import { availableParallelism, cpus, loadavg } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { type GoalCase, printGoalHead, printResult } from './goals/goal.ts'
import { loop, memory, slow } from './goals/loops.ts'
import { answer, idle, list, size, step, version } from './goals/waits.ts'
import type { Options } from './support/measure.ts'
import { BUNDLES, newFolder, PROJECT } from './support/sandbox.ts'
import { acpx } from './tools/acpx.ts'
import { takt } from './tools/takt.ts'
import { warpforge } from './tools/warpforge.ts'
import { goWide, WIDE } from './wide/wide.ts'

const GOALS: Record<string, GoalCase> = { loop, slow, version, list, answer, step, memory, size, idle }
const WITH_PEERS = ['loop', 'slow', 'version', 'list', 'memory', 'size', 'real']
const SETS: Record<string, string[]> = {
  goals: Object.keys(GOALS),
  wide: [...Object.keys(WIDE), 'idle'],
  real: ['real'],
}

const USAGE = `npm run bench -- [NAME...] [options]

  goals        The default: ${SETS.goals?.join(', ')}
  wide         Small against large inputs: ${SETS.wide?.join(', ')}
  real         The loop with the real agents in TEST_AGENTS (default: claude), on a scripted model

  --alone      Leave the peers out
  --peers DIR  Install the peers there, or use those that are there
  --runs N     Repeat each measurement N times (default: 5)
  --scale X    Multiply the size of the large inputs by X`

function refuse(message: string): never {
  console.error(`${message}\n\n${USAGE}`)
  process.exit(2)
}

function readArguments() {
  const text = (value: string) => ({ type: 'string', default: value }) as const
  const flag = { type: 'boolean' } as const
  try {
    const options = { alone: flag, help: flag, peers: text(''), runs: text('5'), scale: text('1') }
    return parseArgs({ options, allowPositionals: true })
  } catch (error) {
    return refuse((error as Error).message)
  }
}

const { values, positionals } = readArguments()
if (values.help) {
  console.log(USAGE)
  process.exit()
}
const options: Options = { runs: Number(values.runs), scale: Number(values.scale) }
const names = [...new Set((positionals.length > 0 ? positionals : ['goals']).flatMap((name) => SETS[name] ?? name))]
const unknown = names.find((name) => !Object.values(SETS).flat().includes(name))
if (unknown !== undefined) refuse(`There is no case "${unknown}".`)
if (!(Number.isInteger(options.runs) && options.runs > 0 && options.scale > 0)) {
  refuse('--runs takes a whole number above 0, and --scale any number above 0.')
}

const needsPeers = !values.alone && names.some((name) => WITH_PEERS.includes(name))
const peers = needsPeers ? resolve(values.peers || newFolder()) : ''
const tools = [warpforge, ...(peers ? [takt(peers), acpx(peers)] : [])]

const git = `${execFileSync('git', ['--version'])}`.trim()
const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`
console.log(`Medians of ${options.runs}. Node ${process.versions.node}, ${git}, ${machine}.`)

if (names.some((name) => name in GOALS || name === 'real')) printGoalHead()
for (const name of names) for (const result of (await GOALS[name]?.({ ...options, tools })) ?? []) printResult(result)
if (names.includes('real')) {
  const script = [join(BUNDLES, 'real-agents.js'), `${options.runs}`, peers]
  execFileSync('npm', ['run', '--silent', 'with-agents', '--', ...script], {
    cwd: PROJECT,
    env: { TEST_AGENTS: 'claude', ...process.env },
    stdio: 'inherit',
  })
}
await goWide(names, options)
