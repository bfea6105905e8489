import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { approve, askToRun, edit, endTurn, finding, gate, reject, say, write } from '../support/script.ts'
import { openRepo, put } from '../support/world.ts'

test('show, log and diff tell a finished run', async () => {
  const usage = { inputTokens: 1200, outputTokens: 34, totalTokens: 1234 }
  const repo = openRepo('calculator', {
    coder: [write('sum.js', 'one\n'), say('Done \x1b]0;title\x07\x1b[2J 完了'), endTurn({ usage }), edit('two\x1b[2J')],
    reviewer: [reject(finding('Negative numbers fail')), approve()],
  })
  const { id } = await repo.run()

  const { stdout: shown } = await repo.cli('show')
  expect(shown).toMatch(/^implement\n✓ 1-implement: coder done \(.*1,200 tokens in, 34 out\)$/m)
  expect(shown).toMatch(/^implement, round 1\n✗ 2-review: reviewer requests changes/m)
  expect(shown).toContain('[high] sum.js:1 Negative numbers fail')
  expect(shown).toMatch(/1 file changed, \+1 -1\n.*approved, round 2 of 3.*Next: warpforge diff/s)
  expect(shown).not.toMatch(/"verdict"|\p{Cc}\[/u)

  const { stdout: all } = await repo.cli('log')
  expect(all.match(/^=== \S+:/gm)).toEqual(['=== 1-implement:', '=== 2-review:', '=== 3-fix:', '=== 4-review:'])
  expect(all).toContain('Done ␛]0;title␇␛[2J 完了')
  expect((await repo.cli('log', 'review')).stdout).toMatch(/^=== 4-review.*This is sound/s)
  expect((await repo.warpforge('log', id, '2')).steps).toMatchObject([
    { id: '2-review', transcript: repo.read(`.warpforge/runs/${id}/2-review.log`) },
  ])
  const unknown = await repo.cli('log', id, '9')
  expect([unknown.code, unknown.stderr]).toEqual([2, expect.stringContaining('hint: Name one of 4-review')])

  put(join(repo.world.dir, 'change.patch'), (await repo.cli('diff')).stdout)
  repo.git('checkout', '.')
  repo.git('apply', '../change.patch')
  expect(repo.read('sum.js')).toBe('two\x1b[2J\n')

  // More text than the heap could hold, read to its end and by a reader that leaves early.
  const long = `${'語'.repeat(99)}\n`.repeat(170_000)
  appendFileSync(join(repo.dir, `.warpforge/runs/${id}/1-implement.log`), long)
  const read = await repo.start(['log', id, '1'], { env: { NODE_OPTIONS: '--max-old-space-size=24' } }).done
  expect(read.stdout.endsWith(long)).toBe(true)
  const impatient = repo.start(['log'])
  impatient.child.stdout.once('data', () => impatient.child.stdout.destroy())
  expect(await impatient.done).toMatchObject({ code: 0, stderr: '' })
})

test('log --follow goes from step to step, and ends with the run', async () => {
  const repo = openRepo('calculator', {
    coder: [say('Thinking it over.'), gate('code'), edit('one')],
    reviewer: [say('Reading it.'), gate('review'), approve()],
  })
  const { id } = await repo.run('--detach')
  await repo.world.prompted('coder')
  const [run, step] = [repo.start(['log', '--follow']), repo.start(['log', id, '1', '--follow'])]
  await expect.poll(() => run.output.stdout).toContain('Thinking it over.')
  repo.world.open('code')
  expect((await step.done).stdout).toMatch(/Wrote sum\.js\.\n$/)
  await expect.poll(() => run.output.stdout).toMatch(/=== 2-review.*Reading it\./s)
  repo.world.open('review')
  expect(await run.done).toMatchObject({ code: 0, stdout: expect.stringContaining('This is sound.') })
})

test("log names the command that opens a session in the agent's own CLI", async () => {
  const repo = openRepo('calculator', { coder: [edit('one')], reviewer: [approve()] })
  // The scripted agent ignores further arguments, and this one makes it count as Codex.
  const path = join(repo.world.home, 'config.yaml')
  const config = parse(repo.read('../home/.warpforge/config.yaml'))
  config.agentTemplates.coder.command += ' codex-acp'
  put(path, config)
  await repo.run()
  const { stdout } = await repo.cli('log')
  expect(stdout.match(/^Open its session.*/gm)).toEqual([
    `Open its session: cd ${repo.dir} && codex resume ${repo.world.sessions('coder')[0]}`,
  ])
})

test('show puts a request for permission under the stage that made it', async () => {
  const repo = openRepo('calculator', { coder: [askToRun('make'), edit('one')], reviewer: [approve()] })
  const { done } = repo.start(['run', 'Add subtraction'])
  await repo.reaches('waiting')
  await repo.cli('answer', 'allow')
  await done
  expect((await repo.cli('show')).stdout).toMatch(/\n\nimplement\n\? Question .*\n.*make\n› Answer.*\n✓ 1-implement/)
})
