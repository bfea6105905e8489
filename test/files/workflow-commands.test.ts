import { symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { openRepo, put } from '../support/world.ts'

const at = (name) => `.warpforge/workflows/${name}`
const withFiles = (files, config) => openRepo('calculator', {}, { workflow: null, files, config })

test('project files come first, then global ones, then built-ins, and broken ones stay listed', async () => {
  const repo = withFiles({
    [at('b.yml')]: 'name: Ignored',
    [at('b.yaml')]: '\ufeffname: Ours',
    [at('review-loop.yml')]: 'name: [',
    [at('latin.yaml')]: Buffer.from('name: caf\xe9', 'latin1'),
    [at('old/c.yaml')]: 'name: Nested',
    [at('notes.txt')]: 'name: Text',
  })
  symlinkSync('missing', join(repo.dir, at('link.yaml')))
  for (const id of ['a', 'b', 'thorough']) put(join(repo.world.home, `workflows/${id}.yaml`), 'name: Mine')
  expect(await repo.warpforge('workflow', 'list')).toMatchObject([
    { id: 'b', name: 'Ours', source: 'project', error: null, warnings: [expect.stringContaining('b.yml')] },
    { id: 'latin', error: expect.stringContaining('utf-8') },
    { id: 'link', error: expect.stringContaining('missing file') },
    { id: 'review-loop', source: 'project', error: expect.stringMatching(/review-loop\.yml:1:\d+/) },
    { id: 'a', source: 'global' },
    { id: 'thorough', name: 'Mine', source: 'global' },
    { id: 'plan-review-loop', source: 'built-in' },
    { id: 'test-first', source: 'built-in', error: null },
  ])
})

test('a copy runs as the built-in does, finds its schema, and is never overwritten', async () => {
  const repo = withFiles({}, { checks: ['npm test'] })
  const before = await repo.warpforge('workflow', 'show', 'thorough')
  const { file } = await repo.warpforge('workflow', 'copy', 'thorough')
  expect(await repo.warpforge('workflow', 'show', 'thorough')).toMatchObject({
    source: 'project',
    stages: before.stages,
    warnings: [],
  })
  expect(repo.has(join(dirname(file), /\$schema=(.*)/.exec(repo.read(file))[1]))).toBe(true)
  expect(repo.git('status', '--porcelain', '-uall')).toBe(`?? ${file}`)
  repo.write(file, 'name: Edited')
  expect(await repo.cli('workflow', 'copy', 'thorough')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('already exists'),
  })
  expect(repo.read(file)).toBe('name: Edited')
})

test('check exits 2 for an error, and 0 for a warning', async () => {
  const repo = withFiles({ [at('odd.yaml')]: 'name: Odd\n"\\e[2Jx": 1', [at('bad.yaml')]: 'name: Bad\nreview: true' })
  const odd = await repo.cli('workflow', 'check', 'odd')
  expect(odd).toMatchObject({ code: 0, stdout: expect.stringContaining('odd.yaml:2:1: Unknown key "x"') })
  expect(await repo.cli('workflow', 'check')).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('bad.yaml:2:9'),
  })
  expect(await repo.cli('workflow', 'check', 'thorogh')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean thorough?'),
  })
})

test('show draws the graph, and Mermaid labels stay text', async () => {
  const stages = [
    { id: 'api', edits: false },
    { id: 'ui', edits: false, needs: [], agent: 'codex' },
    { id: 'end', needs: ['api', 'ui'], checks: ['echo "<b>"'] },
  ]
  const repo = withFiles({ [at('g.yaml')]: { version: 2, name: 'Graph', stages } })
  expect((await repo.cli('workflow', 'show', 'g')).stdout).toContain(`
●   api: reads only
│
│ ● ui: reads only, by codex
│ │
●─╯ end: edits
      1. run \`echo "<b>"\`
`)
  const { stdout } = await repo.cli('workflow', 'show', 'g', '--mermaid')
  expect(stdout).toMatch(/^flowchart TD\n.*s0_0 --> s2_0\n {2}s1_0 --> s2_0/s)
  expect(stdout).toContain('echo #34;#60;b#62;#34;')
})
