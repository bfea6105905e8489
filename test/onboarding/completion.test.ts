import { expect, test } from 'vitest'
import { approve, edit, finding, reject } from '../support/script.ts'
import { openRepo } from '../support/world.ts'
import { has, openTerminal, setPath } from './support.ts'

async function offered(repo, line) {
  const { stdout, stderr } = await repo.cli('__complete', ...line.split(' '))
  expect(stderr).toBe('')
  return stdout.match(/^[^\t\n]+/gm) ?? []
}

test('commands, options, workflows, agents and groups', async () => {
  const files = {
    '.warpforge/workflows/ship.yaml': 'name: Ship',
    '.warpforge/workspace.yaml': { name: 'calculator', agentTemplates: { copper: { command: 'false' } } },
  }
  const repo = openRepo('calculator', { coder: [] }, { files })
  await repo.cli('group', 'create', 'billing')
  const expected = {
    ru: ['run'],
    dri: [],
    'help ver': ['verify'],
    'group cr': ['create'],
    'run --no': ['--no-wait'],
    'run task --workflow s': ['ship'],
    'run --workflow=s': ['--workflow=ship'],
    'run --workflow = s': ['ship'],
    'workflow show t': ['test-first', 'thorough'],
    'run --agent co': ['coder', 'copper', 'codex'],
    'run --group ': ['billing'],
    'brief show --json ': ['billing'],
    'group create ': [],
    'verify --base m': ['main'],
    'completion ': ['bash', 'zsh', 'fish'],
  }
  for (const [line, values] of Object.entries(expected)) expect(await offered(repo, line), line).toEqual(values)
})

test("runs, their steps, and a question's answers", async () => {
  const scripts = { coder: [edit('one'), edit('two')], reviewer: [approve(), reject(finding('Wrong'))] }
  const repo = openRepo('calculator', scripts, { review: { max_rounds: 1 } })
  const [done, waiting] = [await repo.run(), await repo.run()]
  expect(await offered(repo, 'show ')).toEqual([waiting.id, done.id])
  expect(await offered(repo, 'answer ')).toEqual([waiting.id])
  expect(await offered(repo, `answer ${waiting.id} `)).toEqual(['extend', 'waive', 'finish', 'stop'])
  expect(await offered(repo, `answer ${waiting.id} waive --finding `)).toEqual(['F1'])
  expect(await offered(repo, `log ${done.id} `)).toEqual(['1-implement', '2-review'])
  expect(await offered(repo, 'answer nothing ')).toEqual([])
})

test('outside a repository there is only less on offer', async () => {
  const repo = openRepo('calculator')
  repo.dir = repo.world.dir
  expect(await offered(repo, 'show ')).toEqual([])
  expect(await offered(repo, 'run --agent cl')).toEqual(['claude'])
})

const SHELLS = {
  bash: ['bash --norc', 'eval "$(warpforge completion bash)"'],
  zsh: ['zsh -f', 'eval "$(warpforge completion zsh)"'],
  fish: ['fish --no-config', 'warpforge completion fish | source'],
}

test.for(Object.keys(SHELLS))('Tab in %s', async (shell, { skip }) => {
  if (!has(shell) || !has('tmux')) skip()
  const [start, load] = SHELLS[shell]
  const repo = openRepo('calculator', {}, { files: { '.warpforge/workflows/my flow.yaml': 'name: Mine' } })
  setPath(repo.world)
  const terminal = openTerminal(repo, start)
  terminal.press(`${load}; printf 'lo%s\\n' aded`, 'Enter')
  await terminal.shows('loaded')
  for (const [typed, completed] of [
    ['warpforge workf', 'warpforge workflow'],
    ['warpforge run "a task" --workflow=tho', '--workflow=thorough'],
    ['warpforge run --file pack', '--file package.json'],
    ['warpforge workflow show my', 'show my\\ flow'],
  ]) {
    terminal.press('C-u', typed, 'Tab')
    await terminal.shows(completed)
  }
})
