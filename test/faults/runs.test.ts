import { join } from 'node:path'
import { expect, test } from 'vitest'
import { approve, ask, edit, finding, gate, reject, write } from '../support/script.ts'
import { openRepo, Repo } from '../support/world.ts'
import { expectSound, refusal, sh } from './support.ts'

const slow = () => openRepo('calculator', { coder: [gate('go'), edit('draft')], reviewer: approve() })

async function signalledInTurn(repo, task, signal) {
  const turns = repo.world.prompts('coder').length
  const { child, done, output } = repo.start(['run', task])
  await repo.world.prompted('coder', turns + 1)
  child.kill(signal)
  await done
  return /^Run (\S+)$/m.exec(output.stderr)[1]
}

test.for([
  ['resume', 'approved'],
  ['stop', 'stopped'],
])('F21a a run whose driver was killed is interrupted, and %s works', async ([command, outcome]) => {
  const repo = slow()
  await signalledInTurn(repo, 'Edit', 'SIGKILL')
  expect(await repo.warpforge('list')).toMatchObject([{ status: 'interrupted' }])
  repo.world.open('go')
  expect(await repo.warpforge(command)).toMatchObject({ exitCode: 0, outcome })
})

test.for([
  ['its question', ask('Which port?'), 'answer.yaml', 'Which port?'],
  ['its end', edit('draft'), 'timeline.md', 'Approved by run'],
])('show completes the folder of a run that was killed just as it saved %s', async ([, coder, file, text]) => {
  const repo = openRepo('calculator', { coder, reviewer: approve() })
  const { id } = await repo.run()
  const folder = `.warpforge/runs/${id}`
  sh(repo, `cd ${folder}; rm -f answer.yaml; echo > timeline.md; printf '\nstatus: running\n' > run.yaml`)
  await repo.cli('show')
  expect(repo.read(`${folder}/${file}`)).toContain(text)
})

test('a run goes on after its git was killed too, while it held the lock of the run’s ref', async () => {
  const repo = slow()
  const id = await signalledInTurn(repo, 'Edit', 'SIGKILL')
  sh(repo, `touch -t 202001010000 .git/refs/warpforge/runs/${id}.lock`)
  repo.world.open('go')
  expect(await repo.resume()).toMatchObject({ outcome: 'approved' })
})

test('F21b of two resumes at once, one is refused and starts no agent', async () => {
  const repo = slow()
  const id = await signalledInTurn(repo, 'Edit', 'SIGKILL')
  const resumes = [repo.cli('resume', id), repo.cli('resume', id)]
  expect(await Promise.race(resumes)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('already being driven'),
  })
  repo.world.open('go')
  expect((await Promise.all(resumes)).map(({ code }) => code).sort()).toEqual([0, 2])
  expect(repo.world.events('coder', 'start')).toHaveLength(2)
})

test('F22a, F22b paused runs are not resumed by a new task, nor by a resume that names none', async () => {
  const repo = slow()
  const paused = [await signalledInTurn(repo, 'Task A', 'SIGINT'), await signalledInTurn(repo, 'Task B', 'SIGINT')]
  repo.world.open('go')
  expect(await repo.warpforge('run', 'Task C')).toMatchObject({ task: 'Task C', outcome: 'approved' })
  expect(repo.world.prompts('coder')[2].match(/Task [ABC]/g)).toEqual(['Task C'])
  expect(new Set(repo.world.sessions('coder')).size).toBe(3)

  const listed = await refusal(repo, 'resume')
  for (const id of paused) expect(listed).toContain(id)
  const statuses = (await repo.warpforge('list', '--all')).map(({ status }) => status)
  expect(statuses.sort()).toEqual(['finished', 'paused', 'paused'])
})

test('F23 a run that starts deep in a linked worktree works from that worktree’s root', async () => {
  const agents = { coder: edit('draft'), reviewer: reject(finding('Wrong')), other: approve() }
  const main = openRepo('calculator', agents, { files: { 'src/lib/a.js': '' } })
  main.git('worktree', 'add', '-q', '../linked')
  const linked = new Repo(main.world, join(main.world.dir, 'linked'))
  linked.write('.warpforge/workflows/review-loop.yaml', { name: 'Here', review: { reviewers: [{ agent: 'other' }] } })
  const deep = new Repo(main.world, join(linked.dir, 'src/lib'))
  const run = await deep.run()
  expect(run).toMatchObject({ outcome: 'approved', workdir: linked.dir })
  expect([linked.read('sum.js'), linked.has(`.warpforge/runs/${run.id}/timeline.md`)]).toEqual(['draft\n', true])
  expect((await deep.cli('diff')).stdout).toContain('+++ b/sum.js')
  expect(main.git('status', '--porcelain', '--ignored')).toBe('')
})

test('F25a an amended commit keeps its approval only while its files are the same', async () => {
  const repo = openRepo('calculator', { coder: edit('draft'), reviewer: approve() })
  const { id } = await repo.run()
  repo.commit()
  expect((await repo.cli('verify')).code).toBe(0)
  repo.git('commit', '--amend', '-qm', 'Reworded')
  expect(await repo.cli('verify')).toMatchObject({ code: 0, stdout: expect.stringContaining(id) })
  repo.git('config', 'notes.rewriteRef', 'refs/notes/*')
  sh(repo, 'echo unreviewed >> sum.js; git commit --amend -qam Changed')
  expect(await repo.cli('verify')).toMatchObject({ code: 1, stdout: expect.stringContaining(id) })
})

test('F26 runs, verdicts and briefs are recorded without a git identity', async () => {
  const repo = openRepo('calculator', { coder: edit('draft'), reviewer: approve() })
  sh(repo, 'git config --global --remove-section user; git config --global user.useConfigOnly true')
  const settings = repo.git('config', '--list')
  await repo.cli('group', 'create', 'billing')
  await repo.cli('brief', 'write', 'billing', '--goal', 'Bill', '--next-step', 'Start')
  const { tree } = await repo.run('--group', 'billing')
  expect(repo.git('notes', '--ref=warpforge/verdicts', 'show', tree)).toContain('Approved')
  expect(await repo.warpforge('brief', 'log', 'billing')).toContainEqual(expect.objectContaining({ goal: 'Bill' }))
  expect(repo.git('config', '--list')).toBe(settings)
})

test('F27 every snapshot of a run is still there after a rebase and a full gc', async () => {
  const coder = [write('untracked', 'only in round 1'), edit('first'), write('untracked', ''), edit('second')]
  const repo = openRepo('calculator', { coder, reviewer: [reject(finding('Wrong')), approve()] })
  sh(repo, 'git switch -qc topic; echo never committed > mine')
  const { id, base } = await repo.run()
  const read = () =>
    Promise.all([['diff'], ['log'], ['show', '--json']].map(async (args) => (await repo.cli(...args)).stdout))
  const before = await read()
  sh(
    repo,
    `rm mine; git add .; git commit -qm work; git switch -q main; echo 1 > other; git add .; git commit -qm other
     git rebase -q main topic; git reflog expire --expire=now --all; git gc -q --prune=now`,
  )
  expectSound(repo)
  expect(await read()).toEqual(before)
  expect(repo.git('show', `${base}:mine`)).toBe('never committed')
  expect((await repo.cli('undo', id, '--to', '1')).code).toBe(0)
  expect(repo.read('untracked')).toBe('only in round 1')
})
