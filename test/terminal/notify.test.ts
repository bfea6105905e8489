import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { approve, ask, edit, gate } from '../support/script.ts'
import { isAlive, openRepo, put } from '../support/world.ts'

const scripts = { coder: [ask('Use <b> & $(touch x)?'), edit('one')], reviewer: [approve()] }
const linesOf = (repo, path) => (repo.has(path) ? repo.read(path).split('\n').slice(0, -1) : [])

test('the notify command hears once of a question and of the end, also from the background', async () => {
  const repo = openRepo('calculator', scripts, { config: { notify: 'cat >> ../events' } })
  const { id } = await repo.run()
  await repo.resume()
  await repo.cli('answer', id, 'Yes')
  await expect
    .poll(() => linesOf(repo, '../events').map((line) => JSON.parse(line)))
    .toMatchObject([
      { event: 'waiting', id, question: { kind: 'input', text: 'Use <b> & $(touch x)?' } },
      { event: 'finished', id, outcome: 'approved', workdir: repo.dir },
    ])
})

test.each(['exit 7', 'while [ -d .git ]; do sleep 0.1; done'])('notify: `%s` does not fail the run', async (notify) => {
  const repo = openRepo('calculator', { ...scripts, coder: [edit('one')] }, { config: { notify } })
  expect(await repo.run()).toMatchObject({ outcome: 'approved', exitCode: 0 })
})

test('a notify command that hangs is ended at its limit, after the driver has left', async () => {
  const repo = openRepo('calculator', scripts, { config: { notify: 'echo $$ > ../pid; exec /bin/sleep 100' } })
  const { dir, env } = repo.world
  // The test says when the minute is up.
  put(join(dir, 'bin/sleep'), '#!/bin/sh\nwhile [ -d .git ] && [ ! -e ../minute.open ]; do /bin/sleep 0.05; done\n')
  chmodSync(join(dir, 'bin/sleep'), 0o755)
  env.PATH = `${dir}/bin:${env.PATH}`
  await repo.run()
  await expect.poll(() => linesOf(repo, '../pid').map(isAlive)).toEqual([true])
  repo.world.open('minute')
  await expect.poll(() => linesOf(repo, '../pid').map(isAlive)).toEqual([false])
})

test('--detach says where the run went, and watch without a terminal prints each change', async () => {
  const repo = openRepo('calculator', { ...scripts, coder: [gate('code'), edit('one')] })
  const { stdout } = await repo.cli('run', 'Add subtraction', '--detach')
  expect(stdout).toMatch(/^Run add-\S+ goes on in the background\.\n\nNext: warpforge log/)
  expect((await repo.cli('show', 'add-subtarction')).stderr).toContain('Did you mean add-subtraction?')
  const [text, json] = [repo.start(['watch']), repo.start(['watch', '--json'])]
  const sections = () =>
    json.output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line)[0].section)
  await expect.poll(() => text.output.stdout).toMatch(/^Running \(1\)\n/)
  await expect.poll(sections).toContain('running')
  repo.world.open('code')
  await expect.poll(() => text.output.stdout).toMatch(/\nNeeds review \(1\)\n.*approved/)
  await expect.poll(sections).toContain('needs_review')
  text.child.kill('SIGINT')
  expect(await text.done).toMatchObject({ code: 0, stderr: '' })
})

test.runIf(process.platform === 'linux')('a desktop is told, with the question as text', async () => {
  const repo = openRepo('calculator', scripts, { config: { notify: undefined } })
  const { dir, env } = repo.world
  put(join(dir, 'notify-send'), '#!/bin/sh\nprintf "%s\\n" "$@" > ../sent\n')
  chmodSync(join(dir, 'notify-send'), 0o755)
  Object.assign(env, { DISPLAY: 'none', PATH: `${dir}:${env.PATH}` })
  const { id } = await repo.run()
  await expect
    .poll(() => linesOf(repo, '../sent').slice(2))
    .toEqual([`Run ${id} needs you`, 'Use &lt;b&gt; &amp; $(touch x)?'])
})

test('without a terminal, progress is plain lines, and a resumed run shows its question', async () => {
  const repo = openRepo('calculator', scripts)
  const { id } = await repo.run()
  const { output, done } = repo.start(['resume'])
  await expect.poll(() => output.stderr).toMatch(/Use <b>.*\nWaiting: warpforge answer/)
  await repo.cli('answer', id, 'Yes')
  const { stdout, stderr } = await done
  expect(stderr).toContain('✓ 2-review: reviewer approves')
  expect(stdout + stderr).not.toMatch(/(?!\n)\p{Cc}/u)
})

test('a question whose answer is already saved is not asked again', async () => {
  const repo = openRepo('calculator', scripts)
  repo.write(`.warpforge/runs/${(await repo.run()).id}/answer.yaml`, 'answer: Yes\n')
  const { code, stderr } = await repo.cli('resume')
  expect([code, stderr]).toEqual([0, expect.not.stringContaining('Waiting')])
})
