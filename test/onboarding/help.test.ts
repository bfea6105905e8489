import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CLI, PROJECT } from '../support/paths.ts'
import { openRepo } from '../support/world.ts'
import { has, openTerminal, setPath } from './support.ts'

const manifest = JSON.parse(readFileSync(join(PROJECT, 'dist/commands.json'), 'utf8'))
const cli = (...args) => spawnSync(process.execPath, [CLI, ...args], { cwd: tmpdir(), encoding: 'utf8' })

test('warpforge alone lists every command, with no colour in a pipe', () => {
  const { status, stdout } = cli()
  expect(status).toBe(0)
  for (const { path } of manifest) expect(stdout).toMatch(new RegExp(`^  ${path[0]} `, 'm'))
  expect(stdout).not.toMatch(/^ {2}drive /m)
  expect(stdout).not.toContain('\x1b')
  expect(cli('--help').stdout).toBe(stdout)
})

test('a family lists its commands, and a command its options and examples', () => {
  expect(cli('group').stdout).toMatch(/^ {2}create +Start a group/m)
  const { stdout } = cli('run', 'a task', '--help')
  expect(stdout).toContain('warpforge run [TASK] [options]')
  expect(stdout).toMatch(/^ {2}--no-wait +Exit/m)
  expect(stdout).toContain('  warpforge run "fix the login bug"')
  expect(cli('help', 'run').stdout).toBe(stdout)
})

test('every command has an example', () => {
  expect(manifest.filter(({ examples }) => examples.length === 0).map(({ path }) => path.join(' '))).toEqual([])
})

test.each([
  [['rnu'], 'There is no command "rnu". Did you mean run?'],
  [['lsit'], 'Did you mean list?'],
  [['status'], 'Did you mean list?'],
  [['constructor'], 'There is no command "constructor".'],
  [['group-list'], 'There is no command "group-list".'],
  [['group', 'craete', 'x'], 'There is no command "group craete". Did you mean create?'],
  [['fix the login bug'], 'hint: To start a task: warpforge run "TASK"'],
  [['--verison'], 'Did you mean --version?'],
  [['run', 'x', '--workfow', 'y'], 'There is no option "--workfow". Did you mean --workflow?'],
  [
    ['run', '--no-wait', '--agent=x', 'fix', 'the', 'bug'],
    '"the" is one argument too many.\nhint: Put text in quotes.',
  ],
  [['run', '- a list'], 'hint: Put -- before'],
  [['run', '--file'], '--file needs a value.'],
  [['run', '--json=1'], '--json takes no value.'],
  [['group', 'join', 'x'], '`warpforge group join` needs --from.'],
  [['group', 'rename', 'x'], '`warpforge group rename` needs NEW.'],
  [['workflow', 'show'], '`warpforge workflow show` needs WORKFLOW.'],
  [['answer'], '`warpforge answer` needs ANSWER.'],
  [['completion', 'zhs'], 'Did you mean zsh?'],
])('%j is refused in two lines', (args, said) => {
  const { status, stdout, stderr } = cli(...args)
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' })
  expect(stderr).toMatch(/^error: .*\nhint: .*\n$/)
  expect(stderr).toContain(said)
})

test.each([['--version'], ['--help'], ['workflow', 'list']])(
  '%s is quiet when its reader has left',
  async (...args) => {
    const { child, done } = openRepo('calculator').start(args)
    child.stdout.destroy()
    expect(await done).toMatchObject({ code: 0, stderr: '' })
  },
)

test.skipIf(!has('tmux'))('help has colour in a terminal, unless NO_COLOR is set', async () => {
  const repo = openRepo('calculator')
  setPath(repo.world)
  const terminal = openTerminal(repo)
  terminal.press('NO_COLOR=1 warpforge group; warpforge show -h', 'Enter')
  await terminal.shows('warpforge show [RUN]')
  const headings = terminal.screen('-e').match(/.*Usage/g)
  expect(headings.map((line) => line.includes('\x1b[1m'))).toEqual([false, true])
})
