// Each bundle in test/fixtures is a repository that some version wrote. Add to them, and never replace a released one.
import { chmodSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ok } from '../notes/support.ts'
import { PROJECT, SCRIPTED_AGENT } from '../support/paths.ts'
import { approve, ask, edit, finding, reject, reply } from '../support/script.ts'
import { put, Repo, World } from '../support/world.ts'
import { expectSound, refusal, sh } from './support.ts'

const FIXTURES = join(PROJECT, 'test/fixtures')
const bundles = readdirSync(FIXTURES).filter((name) => name.endsWith('.bundle'))

/** A run keeps its agents' commands, so these are found by PATH and name no place. */
function portableWorld(scripts) {
  const agentTemplates = Object.fromEntries(Object.keys(scripts).map((name) => [name, { command: `play ${name}` }]))
  const world = new World(scripts, { agentTemplates, checks: ['test -f sum.js'] })
  const play = join(world.dir, 'bin/play')
  put(play, `#!/bin/sh\nexec "${process.execPath}" "${SCRIPTED_AGENT}" "${world.dir}" "$1"\n`)
  chmodSync(play, 0o755)
  world.env.PATH = `${world.dir}/bin:${world.env.PATH}`
  return world
}

test.runIf(process.env.WRITE_FIXTURE)('write this version’s fixture', async () => {
  const longPlan = reply('Subtract.\n'.repeat(2000))
  const coder = [longPlan, edit('first'), edit('second'), reply('Multiply.'), ask('Which sign?')]
  const world = portableWorld({ coder, reviewer: [reject(finding('It overflows')), approve()] })
  const repo = world.repo('calculator', { workflow: { plan: true } })
  await ok(repo, 'group', 'create', 'math')
  await ok(repo, 'brief', 'write', 'math', '--goal', 'Do sums', '--next-step', 'Subtract')
  await ok(repo, 'run', 'Add subtraction', '--group', 'math', '--attach', 'sum.js')
  repo.commit()
  await ok(repo, 'verify')
  await repo.cli('run', 'Add multiplication', '--no-wait')
  await ok(repo, 'group', 'rename', 'math', 'arithmetic')

  const everything = repo.git('cat-file', '--batch', '--batch-all-objects')
  for (const place of [world.dir, PROJECT, process.execPath]) expect(everything).not.toContain(place)
  const { version } = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8'))
  repo.git('bundle', 'create', join(FIXTURES, `${version}.bundle`), '--all')
})

function unbundle(name) {
  const world = portableWorld({ coder: edit('product', 'times.js'), reviewer: approve() })
  new Repo(world, world.dir).git('clone', '-q', join(FIXTURES, name), 'stored')
  const repo = new Repo(world, join(world.dir, 'stored'))
  sh(repo, `git fetch -q origin 'refs/warpforge/*:refs/warpforge/*' 'refs/notes/*:refs/notes/*'; git remote rm origin`)
  return repo
}

test.for(bundles)('the repository in %s is read whole, and its waiting run goes on', async (name) => {
  const repo = unbundle(name)
  expectSound(repo)
  const [waiting, finished] = await repo.warpforge('list', '--all')
  expect(waiting).toMatchObject({ task: 'Add multiplication', status: 'waiting', group: null })
  const run = await repo.warpforge('show', finished.id)
  expect(run).toMatchObject({
    task: 'Add subtraction',
    outcome: 'approved',
    round: 2,
    group: 'arithmetic',
    tree: repo.git('rev-parse', 'HEAD^{tree}'),
    findings: [{ id: 'F1', description: 'It overflows', status: 'fixed' }],
  })
  expect(run.steps.map(({ kind }) => kind)).toEqual(['work', 'work', 'command', 'review', 'fix', 'command', 'review'])
  expect(repo.read(`.warpforge/runs/${run.id}/plan.md`)).toBe('Subtract.\n'.repeat(2000))
  expect((await ok(repo, 'diff', run.id)).stdout).toContain('+second')
  await ok(repo, 'report', run.id, '--out', '../report.html')
  expect(repo.read('../report.html')).toContain('It overflows')
  expect((await ok(repo, 'verify')).stdout).toContain(run.id)
  expect(await repo.warpforge('group', 'show', 'arithmetic')).toMatchObject({
    members: [{ run: run.id }],
    warnings: [],
  })
  expect((await repo.warpforge('brief', 'log', 'arithmetic')).at(-1)).toMatchObject({ goal: 'Do sums' })

  expect(await repo.answer(waiting, { answer: 'The asterisk' })).toMatchObject({ outcome: 'approved' })
  expect(repo.world.prompts('coder')[0]).toContain('Answer: The asterisk')
})

/** Writes a run's record again, with another state.json and one more file. */
function rewrite(repo, id, change) {
  const ref = `refs/warpforge/runs/${id}`
  repo.write('../state', change(repo.git('cat-file', 'blob', `${ref}:state.json`)))
  sh(
    repo,
    `state=$(git hash-object -w ../state)
     tree=$({ git ls-tree ${ref} | grep -v state.json; printf '100644 blob %s\\t%s\\n' $state state.json $state later; } | git mktree)
     git update-ref ${ref} $(git cat-file tag ${ref} | sed "1s/ .*/ $tree/" | git mktag)`,
  )
  return ref
}

test('unknown fields and files are kept, and a missing field has its default', async () => {
  const repo = unbundle(bundles[0])
  const [{ id }] = await repo.warpforge('list')
  const ref = rewrite(repo, id, (text) => JSON.stringify({ ...JSON.parse(text), later: 7, marks: undefined }))
  expect(await repo.warpforge('stop', id)).toMatchObject({ outcome: 'stopped' })
  expect(JSON.parse(repo.git('cat-file', 'blob', `${ref}:state.json`))).toMatchObject({ later: 7, marks: {} })
  expect(repo.git('ls-tree', '--name-only', ref)).toContain('later')
})

test.for([
  ['of a newer format', (text) => text.replace('"format":1', '"format":2'), 'format 2, of a newer Warpforge'],
  ['that is cut short', (text) => text.slice(0, 100), 'it is damaged'],
])('a run %s is refused and left as it is, and the others work', async ([, change, cause]) => {
  const repo = unbundle(bundles[0])
  const [{ id }, other] = await repo.warpforge('list', '--all')
  const ref = rewrite(repo, id, change)
  const before = repo.git('rev-parse', ref)
  expect(await refusal(repo, 'stop', id)).toContain(cause)
  expect(repo.git('rev-parse', ref)).toBe(before)
  expect(await repo.warpforge('show', other.id)).toMatchObject({ outcome: 'approved' })
})
