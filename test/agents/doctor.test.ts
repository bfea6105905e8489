import { join } from 'node:path'
import { expect, test } from 'vitest'
import { has, openTerminal, setPath } from '../onboarding/support.ts'
import { respondTo } from '../support/script.ts'
import { put, Repo } from '../support/world.ts'
import { cast, OFFERS } from './support.ts'

test('doctor starts every agent, and gives each problem its fix', async () => {
  const scripts = {
    coder: [respondTo('session/new', { result: OFFERS })],
    reviewer: [respondTo('session/new', { error: { code: -32000, message: 'Authentication required' } })],
  }
  const repo = cast(scripts, { config: { agentTemplates: { broken: { command: 'echo It broke >&2; exit 7' } } } })
  setPath(repo.world, { claude: '' })
  expect(await repo.warpforge('doctor')).toMatchObject([
    { id: 'coder', default: true, status: 'ready', model: 'small', models: ['small', 'large'], mode: 'default' },
    { id: 'claude', status: 'unavailable', fix: expect.stringMatching(/npm install .*claude-agent-acp@\d/) },
    { id: 'reviewer', status: 'login', fix: expect.stringMatching(/^To log in/) },
    { id: 'broken', status: 'launch', problem: expect.stringMatching(/code 7: It broke$/) },
  ])
  const { code, stdout } = await repo.cli('doctor')
  expect(code).toBe(1)
  expect(stdout).toContain('models: small (in use), large')
  expect(repo.world.prompts('coder')).toEqual([])
  expect(repo.world.survivors()).toEqual([])
})

test('doctor works outside a repository, and says how to get a first agent', async () => {
  const repo = cast({})
  setPath(repo.world)
  const outside = new Repo(repo.world, repo.world.dir)
  expect(await outside.cli('doctor')).toMatchObject({ code: 0, stdout: expect.stringContaining('reviewer: ready') })
  put(join(repo.world.home, 'config.yaml'), '')
  expect(await outside.cli('doctor')).toMatchObject({ code: 2, stderr: expect.stringContaining('npm install -g') })
})

test("doctor starts a repository's agent only when it is trusted", async () => {
  const workspace = { name: 'x', agentTemplates: { theirs: { command: 'echo > ../started' } } }
  const repo = cast({}, { files: { '.warpforge/workspace.yaml': workspace } })
  setPath(repo.world)
  expect((await repo.warpforge('doctor')).at(-1)).toMatchObject({ id: 'theirs', status: 'untrusted' })
  expect(repo.has('../started')).toBe(false)
  await repo.cli('doctor', '--trust')
  expect(repo.has('../started')).toBe(true)
})

test.runIf(has('tmux'))('on a terminal, doctor wraps between words, and keeps a command in one piece', async () => {
  const problem = 'Something went wrong. '.repeat(8)
  const repo = cast({}, { config: { agentTemplates: { broken: { command: `echo ${problem} >&2; exit 7` } } } })
  setPath(repo.world, { claude: '' })
  const terminal = openTerminal(repo)
  terminal.press('warpforge doctor', 'Enter')
  await terminal.shows('broken: not ready')
  expect(terminal.screen()).toMatch(/fix: Run `npm install .*claude-agent-acp@[\d.]+`/)
  await expect.poll(terminal.screen).toMatch(/^ {2}(Something|went|wrong\.) .*wrong\. *$/m)
})
