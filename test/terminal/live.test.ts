import { expect } from 'vitest'
import {
  approve,
  ask,
  askToRun,
  edit,
  failTurn,
  finding,
  gate,
  reject,
  say,
  useTool,
  write,
} from '../support/script.ts'
import { openRepo } from '../support/world.ts'
import { Terminal, test } from './tmux.ts'

// With a workspace file, a first run offers no setup.
const files = { '.warpforge/workspace.yaml': 'name: calculator\n' }

function runOnTerminal(scripts, options = {}, env = {}) {
  const repo = openRepo('calculator', scripts, { files, ...options })
  const terminal = new Terminal(repo, env)
  terminal.start('warpforge run "Add subtraction"')
  return { repo, world: repo.world, terminal }
}

test('shows what each agent does, findings as they arrive, and how it ended', async () => {
  const wide = '負の数を渡すと計算結果が正しくない。'.repeat(4)
  const { world, terminal } = runOnTerminal(
    {
      coder: [useTool(`編集 \x1b[2J${wide}`), gate('code'), edit('one'), edit('two')],
      reviewer: [reject(finding(wide)), approve()],
      slow: [say('Reading sum.js'), gate('review'), approve()],
    },
    { review: { reviewers: [{ agent: 'reviewer' }, { agent: 'slow' }] }, config: { notify: undefined } },
  )
  await terminal.shows(/● implement\n. 1-implement: coder +\d:\d\d +編集 負の数.*…\n\d:\d\d · Ctrl-C pauses$/)
  terminal.press('Enter', 'Enter')
  world.open('code')
  await terminal.shows(/\[high\] sum\.js:1\s+負の数.*round 1 of 3\n. 3-review: slow .* Reading sum\.js/s)
  expect(terminal.screen('-e')).toContain('\x1b[31m')
  expect(terminal.screen('-S', '-').match(/Ctrl-C pauses/g)).toHaveLength(1)
  world.open('review')
  await terminal.shows(/1 file changed, \+1 -1.*approved, round 2 of 3.*Next: warpforge diff.*exit 0, restored/s)
  expect(terminal.screen('-S', '-')).not.toContain('Ctrl-C pauses')
  expect(terminal.fact('window_bell_flag')).toBe('1')
})

test('questions are answered in place, and keys typed earlier answer nothing', async () => {
  const { repo, world, terminal } = runOnTerminal(
    {
      coder: [gate('go'), askToRun('make \x1b]0;hidden\x07all'), ask('Which database?'), edit('one'), edit('two')],
      reviewer: [failTurn({ message: 'Out to lunch' })],
      spare: [reject(finding('Too slow'), finding('Wrong sign', { line: 40 }))],
    },
    { review: { max_rounds: 1 } },
    { NO_COLOR: '1' },
  )
  await terminal.shows('1-implement: coder')
  terminal.type('oops')
  world.open('go')
  await terminal.shows(/asks for permission.*make ␛\]0;hidden␇all.*❯ allow /s)
  terminal.press('Up', 'Enter')
  await terminal.shows(/Which database\?.*Your answer\n›/s)
  expect(world.events('coder', 'response')[0].result.outcome.optionId).toBe('reject_once')
  terminal.paste('Postgres,\n\tバージョン 16')
  terminal.press('Enter')

  await terminal.shows(/Out to lunch.*❯ retry/s)
  expect(world.prompts('coder')[1]).toContain('Postgres,\n\tバージョン 16')
  terminal.press('Down', 'Enter')
  await terminal.shows('To which agent?')
  terminal.press('Up', 'Enter')

  await terminal.shows(/open: F2 .*❯ extend/s)
  terminal.press('Enter')
  await terminal.shows('How many more rounds?')
  terminal.press('Enter')
  await terminal.shows('Any guidance')
  terminal.type('Mind the sign')
  await terminal.shows(/Findings after round 2.*❯ extend/s)
  expect(world.prompts('coder')[2]).toContain('Mind the sign')
  terminal.press('Down', 'Enter')
  await terminal.shows('Which findings?')
  terminal.press('a', 'Enter')
  await terminal.shows('Why?')
  terminal.type('Accepted risk')
  await terminal.shows('exit 0, restored')
  expect((await repo.warpforge('show')).findings).toMatchObject([{ waiver: 'Accepted risk' }, { status: 'waived' }])
  expect(terminal.screen('-e', '-S', '-')).not.toMatch(/Your answer|\p{Cc}\[3\dm/u)
})

test('Ctrl-C pauses, and a prompt goes away when its question is answered elsewhere', async () => {
  const { repo, world, terminal } = runOnTerminal({
    coder: [gate('never'), edit('unused'), ask('First?'), ask('Second?'), gate('go'), edit('one')],
    reviewer: [approve()],
  })
  await world.prompted('coder')
  terminal.press('C-c')
  await terminal.shows(/paused.*Next: warpforge resume.*exit 130, restored/s)
  terminal.start('warpforge resume')
  await terminal.shows(/First\?.*Your answer/s)
  terminal.press('C-c')
  await terminal.shows('exit 130, restored')
  expect(terminal.fact('cursor_flag')).toBe('1')

  terminal.start('warpforge resume')
  await terminal.shows(/First\?.*Your answer.*Esc back$/s)
  const { id } = await repo.warpforge('show')
  repo.write(`.warpforge/runs/${id}/answer.yaml`, 'question: q9\nanswer: Yes\n')
  await terminal.shows(/error: The answer is for question q9.*Your answer/s)
  repo.write(`.warpforge/runs/${id}/answer.yaml`, 'answer: By file\n')
  await terminal.shows(/By file.*Second\?.*Your answer/s)
  terminal.press('-l', 'half a thought')
  await repo.cli('answer', id, 'By command')
  await terminal.shows(/By command.*Ctrl-C pauses/s)
  expect(terminal.screen('-S', '-')).not.toMatch(/Your answer|half a thought/)
  world.open('go')
  await terminal.shows('exit 0, restored')
})

test('a plan is shown for approval, also after Ctrl-Z, and diff goes through the pager', async () => {
  const repo = openRepo(
    'calculator',
    { coder: [say('1. Add subtract()'), edit('one').slice(2), edit('one')], reviewer: [approve()] },
    { files, workflow: { plan: { approve: true } } },
  )
  const terminal = new Terminal(repo, { PAGER: 'sed s/^/paged:/' })
  terminal.type('warpforge run "Add subtraction"')
  await terminal.shows(/│ 1\. Add subtract\(\).*❯ approve/s)
  terminal.press('C-z')
  await terminal.shows('Stopped')
  terminal.type('clear; fg')
  await terminal.shows(/^(?!.*Stopped).*❯ approve/s)
  terminal.press('Enter')
  await terminal.shows('Next: warpforge diff')
  terminal.start('warpforge diff')
  await terminal.shows(/paged:\+one\nexit 0/)
  expect(terminal.screen('-e')).toContain('\x1b[32m+one')
})

test("a check's last line is shown as it runs, and a reviewer's edit is put back from the prompt", async () => {
  const check = `printf 'one\\n1 of 2\\r2 of 2\\n\\033[0m'; while [ -d .git ] && [ ! -e ../check.open ]; do sleep 0.05; done`
  const { repo, world, terminal } = runOnTerminal(
    { coder: [edit('one')], reviewer: [write('sum.js', 'mine'), approve(), approve()] },
    { config: { checks: [check] } },
  )
  await terminal.shows(/2-check: .* \d:\d\d {2}2 of 2\n/)
  world.open('check')
  await terminal.shows(/The working tree changed.*sum\.js.*❯ restore/s)
  terminal.press('Enter')
  await terminal.shows(/approved, round 1 of 3 .*\n {2}Check passed/)
  expect(repo.read('sum.js')).toBe('one\n')
})
