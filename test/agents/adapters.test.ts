import { join } from 'node:path'
import { expect, test } from 'vitest'
import { has, openTerminal, setPath } from '../onboarding/support.ts'
import { SCRIPTED_AGENT } from '../support/paths.ts'
import { put } from '../support/world.ts'
import { cast } from './support.ts'

const INSTALL = /npm install --prefix \S+\/adapters --save-exact @agentclientprotocol\/claude-agent-acp@\d/

/** A user who has `claude` and no adapter. The one that their `npm` installs is the scripted coder. */
function withoutAdapter() {
  const repo = cast({}, { config: { agent: 'claude' }, files: { '.warpforge/workspace.yaml': { name: 'x' } } })
  const { dir } = repo.world
  put(join(dir, 'adapter'), `#!/bin/sh\nexec node "${SCRIPTED_AGENT}" "${dir}" coder\n`)
  const npm = `echo npm "$@" > ../installed; PATH=/usr/bin:/bin; bin="$3/node_modules/.bin"
    mkdir -p "$bin" && install ../adapter "$bin/claude-agent-acp"`
  setPath(repo.world, { claude: '', npm })
  return repo
}

async function offered(repo) {
  const terminal = openTerminal(repo)
  terminal.press('warpforge run Subtract; echo "exit $?"', 'Enter')
  await terminal.shows('now?')
  return terminal
}

test.runIf(has('tmux'))('a missing adapter is offered, and the run goes on with it', async () => {
  const repo = withoutAdapter()
  const terminal = await offered(repo)
  terminal.press('Enter')
  await terminal.shows('exit 0')
  expect(repo.read('../installed')).toMatch(INSTALL)
  expect(repo.read('sum.js')).toBe('changed\n')
})

test.runIf(has('tmux'))('a no installs nothing and starts nothing', async () => {
  const repo = withoutAdapter()
  const terminal = await offered(repo)
  terminal.press('n')
  await terminal.shows('exit 2')
  expect(repo.has('../installed')).toBe(false)
  expect(await repo.warpforge('list')).toEqual([])
})

test('without a terminal, the hint is the command that installs the adapter', async () => {
  const repo = withoutAdapter()
  expect(await repo.cli('run', 'Subtract')).toMatchObject({ code: 2, stderr: expect.stringMatching(INSTALL) })
  expect(repo.has('../installed')).toBe(false)
})

test('an adapter that dies at its start is said to need Node 22, where this one is older', async () => {
  const repo = cast({}, { config: { agent: 'codex' } })
  setPath(repo.world, { 'codex-acp': 'echo SyntaxError >&2; exit 1' })
  const { question } = await repo.run()
  expect(question.text).toContain('SyntaxError')
  expect(question.text.includes('needs Node 22')).toBe(Number.parseInt(process.versions.node, 10) < 22)
})
