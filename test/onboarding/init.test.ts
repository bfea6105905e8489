import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { memfs } from 'memfs'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { z } from 'zod'
import { findCommands } from '../../src/state/project-commands.ts'
import { approve, edit } from '../support/script.ts'
import { openRepo, put } from '../support/world.ts'
import { has, openTerminal, setPath } from './support.ts'

const scripts = (...names) => JSON.stringify({ scripts: Object.fromEntries(names.map((name) => [name, 'x'])) })

test.each([
  [
    { 'package.json': scripts('test', 'lint', 'format', 'format:check', 'start') },
    'npm run format:check, npm run lint, npm test',
  ],
  [{ 'package.json': scripts('test', 'typecheck'), 'pnpm-lock.yaml': '' }, 'pnpm run typecheck, pnpm test'],
  [{ 'package.json': '{"packageManager":"yarn@4.0.0","scripts":{"test":"x"}}' }, 'yarn test'],
  [{ 'package.json': '{"scripts":{"test":"echo \\"Error: no test specified\\" && exit 1"}}' }, ''],
  [{ 'package.json': '{ broken', 'go.mod': '' }, 'go fmt ./..., go vet ./..., go test ./...'],
  [{ 'Cargo.toml': '' }, 'cargo fmt --check, cargo clippy, cargo test'],
  [{ 'pyproject.toml': '[tool.pytest.ini_options]\n[tool.ruff]', 'uv.lock': '' }, 'uv run ruff check, uv run pytest'],
  [{ 'tests/test_login.py': '' }, 'pytest'],
  [{ Makefile: '.PHONY: fmt\nlint := 1\nbuild test: deps\n', 'go.mod': '' }, 'go fmt ./..., go vet ./..., make test'],
  [{ Makefile: 'check: all\nlint:\n' }, 'make lint, make check'],
  [{ Makefile: 'check:\n', 'test_a.py': '' }, 'pytest'],
  [{ 'README.md': '' }, ''],
])('the checks of %j', async (tree, expected) => {
  const { fs } = memfs(tree, '/')
  const files = {
    read: async (path) => (fs.existsSync(`/${path}`) ? fs.readFileSync(`/${path}`, 'utf8') : undefined),
    list: async (path) => (fs.existsSync(`/${path}`) ? fs.readdirSync(`/${path}`) : []),
  }
  expect((await findCommands(files)).checks.join(', ')).toBe(expected)
})

/** No configuration at all, with scripted agents standing in for the two adapters and for npm. */
function newcomer(options = {}, claude = [edit('one')]) {
  const repo = openRepo('calculator', { claude, codex: [approve()] }, { workflow: null, ...options })
  const config = join(repo.world.home, 'config.yaml')
  const { agentTemplates } = parse(readFileSync(config, 'utf8'))
  put(config, { notify: 'true' })
  setPath(repo.world, {
    'claude-agent-acp': `exec ${agentTemplates.claude.command}`,
    'codex-acp': `exec ${agentTemplates.codex.command}`,
    npm: `echo "$*" >> ${repo.world.dir}/npm.log`,
  })
  return repo
}

const npmCalls = (repo) => readFileSync(join(repo.world.dir, 'npm.log'), 'utf8')

function expectFitsItsSchema(path) {
  const text = readFileSync(path, 'utf8')
  const [, reference] = /^# yaml-language-server: \$schema=(.*)/.exec(text)
  const schema = JSON.parse(readFileSync(fileURLToPath(new URL(reference, `file://${path}`)), 'utf8'))
  expect(z.fromJSONSchema(schema).safeParse(parse(text)).error).toBeUndefined()
}

test('init --yes sets up a run that the other vendor reviews, with no trust prompt', async () => {
  const repo = newcomer({ name: 'shop: #1' })
  expect(await repo.warpforge('init', '--yes')).toMatchObject({
    agent: 'claude',
    reviewer: 'codex',
    checks: ['npm test'],
  })
  const written = ['.warpforge/workflows/review-loop.yaml', '.warpforge/workspace.yaml']
  expect(repo.git('status', '--short', '-uall')).toBe(written.map((path) => `?? ${path}`).join('\n'))
  expect(parse(repo.read(written[1])).name).toBe('shop: #1')
  for (const path of written) expect(repo.read(path)).toMatch(/^# yaml-language-server: \$schema=\.\.?\/schemas\//)
  expect(await repo.cli('workflow', 'check')).toMatchObject({ code: 0, stderr: '' })

  expect(await repo.run()).toMatchObject({ outcome: 'approved' })
  expect(npmCalls(repo)).toBe('test\n')
  expect(repo.world.prompts('codex')).toHaveLength(1)
})

test('without a terminal init writes its files, and nobody has agreed to their commands', async () => {
  const repo = newcomer()
  expect(await repo.cli('init')).toMatchObject({ code: 0, stdout: expect.stringContaining('--trust') })
  expectFitsItsSchema(join(repo.dir, '.warpforge/workspace.yaml'))
  expectFitsItsSchema(join(repo.dir, '.warpforge/workflows/review-loop.yaml'))
  expect(await repo.cli('run', 'Add subtraction')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('npm test'),
  })
})

test.each(['.warpforge/workspace.yaml', '.wf.yaml'])('init leaves %s alone, and trusts nothing in it', async (path) => {
  const repo = newcomer({ files: { [path]: 'name: mine\nchecks: [npm test]\n' } })
  expect(await repo.warpforge('init', '--yes')).toMatchObject({ written: [], existing: path, exitCode: 0 })
  expect(repo.git('status', '--short')).toBe('')
  expect(repo.has('.warpforge/schemas/workspace.schema.json')).toBe(true)
  expect((await repo.cli('run', 'Add subtraction')).code).toBe(2)
})

test("init keeps a project's own default workflow", async () => {
  const repo = newcomer({ workflow: { name: 'Ours' } })
  expect(await repo.warpforge('init')).toMatchObject({ written: ['.warpforge/workspace.yaml'], reviewer: null })
})

test('a first run with no configuration works and mentions init, and a second does not', async () => {
  const repo = newcomer({}, [edit('one'), approve(), edit('two'), approve()])
  const [first, second] = [await repo.cli('run', 'Add subtraction'), await repo.cli('run', 'Add division')]
  expect([first.code, second.code]).toEqual([0, 0])
  expect([first, second].map(({ stderr }) => stderr.includes('`warpforge init`'))).toEqual([true, false])
})

test("review --base says when init's files are not in the base yet", async () => {
  const repo = newcomer({}, [approve()])
  await repo.cli('init', '--yes')
  expect((await repo.cli('review', '--base', 'main')).stderr).toContain('the configuration is that of the merge base')
})

test.skipIf(!has('tmux'))('in a terminal a first run offers init, and one Enter starts it', async () => {
  const repo = newcomer()
  const terminal = openTerminal(repo)
  terminal.press('warpforge run "Add subtraction"; echo "exit $?"', 'Enter')
  await terminal.shows('Write it to .warpforge/?')
  terminal.press('Enter')
  await terminal.shows('exit 0')
  expect(npmCalls(repo)).toBe('test\n')
  expect((await repo.cli('diff')).stdout.match(/^diff --git .*/gm)).toEqual(['diff --git a/sum.js b/sum.js'])

  expect(terminal.screen()).toContain('Commit .warpforge on its own')
  repo.git('add', '.warpforge')
  repo.git('commit', '-qm', 'Set up')
  repo.commit()
  expect(await repo.warpforge('verify')).toMatchObject({ status: 'approved' })
})

test.skipIf(!has('tmux'))('Ctrl-C at the offer writes and starts nothing', async () => {
  const repo = newcomer()
  const terminal = openTerminal(repo)
  terminal.press('warpforge run "Add subtraction"; echo "exit $?"', 'Enter')
  await terminal.shows('Write it to .warpforge/?')
  terminal.press('C-c')
  await terminal.shows('exit 2')
  expect(repo.has('.warpforge')).toBe(false)
})
