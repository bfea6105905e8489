import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { confirmTrust } from '../../src/commands/support/trust.ts'
import { openRepository } from '../../src/git/repository.ts'
import { readAttachments } from '../../src/state/attachments.ts'
import { loadSetup } from '../../src/state/setup.ts'
import { rememberTrust } from '../../src/state/trust.ts'
import { describeGrants } from '../../src/views/trust.ts'
import { openRepo, put } from '../support/world.ts'

afterEach(() => vi.unstubAllEnvs())

function open(options) {
  const repo = openRepo('calculator', {}, options)
  vi.stubEnv('WARPFORGE_HOME', repo.world.home)
  return repo
}
const load = async ({ dir }, more) => loadSetup(await openRepository(dir), { workflowId: 'review-loop', ...more })
const asked = ({ untrusted }) => untrusted?.grants.map(({ key, value }) => `${key}: ${value}`)

describe('settings', () => {
  test('the workflow wins over the repository, and the repository over the user', async () => {
    const agentTemplates = { a: { command: 'user-a' }, b: { command: 'user-b' } }
    const repo = open({
      config: { agentTemplates, allow: ['make'], idle_timeout: '1m', budget: { cost: 5 }, checks: ['user'] },
      files: {
        '.wf.yaml': { name: 'App', agentTemplates: { b: { command: 'repo-b' } }, allow: ['ls'], idle_timeout: '2m' },
      },
      workflow: { budget: { time: '1h' }, checks: ['own'] },
    })
    expect((await load(repo)).settings).toMatchObject({
      project: 'App',
      agentTemplates: { a: { command: 'user-a' }, b: { command: 'repo-b' } },
      allow: ['ls'],
      checks: ['own'],
      permissions: 'ask',
      idleTimeoutMs: 120_000,
      budget: { timeMs: 3_600_000, cost: 5 },
    })
  })

  test("only the first workspace file is read, and the desktop app's keys pass in silence", async () => {
    const files = {
      '.warpforge.yaml': 'name: First\nservices: { db: { command: x } }\nportforwards: []\nchekcs: []',
      '.wf.yaml': '[',
    }
    const setup = await load(open({ files }))
    expect([setup.settings.project, setup.untrusted]).toEqual(['First', undefined])
    expect(setup.warnings).toEqual(['.warpforge.yaml:4:1: Unknown key "chekcs" at the top level. Did you mean checks?'])
  })

  test('with no workspace file the folder names the project, and a misnamed one is pointed out', async () => {
    const setup = await load(open({ files: { '.warpforge/workspace.yml': 'name: App' } }))
    expect(setup).toMatchObject({
      settings: { project: 'calculator' },
      warnings: [expect.stringContaining('Rename it')],
    })
  })

  test('a broken workspace file is refused with every error', async () => {
    const repo = open({ files: { '.wf.yaml': 'permissions: yes\nagentTemplates:\n  a: {}' } })
    await expect(load(repo)).rejects.toThrow(
      /1:1: name is missing.*1:14: permissions.*3:6: agentTemplates\.a\.command is missing/s,
    )
  })

  test('a base commit gives its own workflow and checks', async () => {
    const repo = open({ files: { '.wf.yaml': 'name: App\nchecks: [strict]' } })
    const at = repo.git('rev-parse', 'HEAD')
    repo.write('.warpforge/workspace.yaml', 'name: App\nchecks: [lax]')
    repo.write('.warpforge/workflows/review-loop.yaml', 'name: Lax')
    expect(await load(repo, { at })).toMatchObject({
      workflow: { name: 'Under test' },
      settings: { checks: ['strict'] },
    })
  })

  test.each([
    [{ checks: ['npm test', 'npm run lint'] }, 'npm test'],
    [{ checks: ['make'] }, 'make'],
    [{ checks: ['npm test'], test: 'make unit' }, 'make unit'],
  ])('test-first finds the test command in %j', async (config, run) => {
    const [tests, implement] = (await load(open({ config }), { workflowId: 'test-first' })).workflow.stages
    expect(tests.checks).toMatchObject([{ run }])
    expect(implement.checks).toContainEqual(expect.objectContaining({ run, expect: 'success' }))
  })

  test.each([[[]], [['npm test', 'npm run test:e2e']]])('test-first is refused with the checks %j', async (checks) => {
    await expect(load(open({ config: { checks } }), { workflowId: 'test-first' })).rejects.toMatchObject({
      hint: expect.stringContaining('test: npm test'),
    })
  })
})

describe('trust', () => {
  test('everything from the repository that runs or permits is asked about', async () => {
    const workspace = {
      name: 'App',
      agentTemplates: { a: { command: 'c1' } },
      checks: ['c2'],
      test: 'c3',
      allow: ['c4'],
      permissions: 'all',
      notify: 'c5',
      worktree: { setup: 'c6', copy: ['.env'] },
    }
    const review = { reviewers: [{ when: { run: 'w4' } }] }
    const stages = [{ id: 'a', when: { run: 'w2' }, checks: ['w1', { review, when: { run: 'w3' } }] }]
    const { untrusted } = await load(open({ files: { '.wf.yaml': workspace }, workflow: { stages } }))
    expect(untrusted.grants.map(({ value }) => value).join(' ')).toBe('c1 c2 c3 c4 all c5 c6 .env w1 w2 w3 w4')
  })

  test("the user's own files, and a stricter permission, need none", async () => {
    const repo = open({ config: { checks: ['make'] }, files: { '.wf.yaml': 'name: App\npermissions: deny' } })
    put(join(repo.world.home, 'workflows/mine.yaml'), 'name: Mine\nchecks: [make]')
    expect(asked(await load(repo, { workflowId: 'mine' }))).toBeUndefined()
  })

  test('a yes holds for that content in that repository and its worktrees', async () => {
    const repo = open({ workflow: { checks: ['make'] } })
    rememberTrust((await load(repo)).untrusted)
    const linked = join(repo.world.dir, 'linked')
    repo.git('worktree', 'add', '-q', linked)
    expect(asked(await load({ dir: linked }))).toBeUndefined()
    expect(asked(await load(repo.world.repo('calculator', { name: 'other', workflow: { checks: ['make'] } })))).toEqual(
      ['run: make'],
    )
    repo.write('.warpforge/workflows/review-loop.yaml', 'name: W\nchecks: [make, make more]')
    expect(asked(await load(repo))).toEqual(['run: make more'])
  })

  test('without a terminal it takes --trust, which is not remembered', async () => {
    const repo = open({ workflow: { checks: ['make'] } })
    const { untrusted } = await load(repo)
    await expect(confirmTrust(untrusted, { trust: false })).rejects.toThrow('run: make')
    await confirmTrust(untrusted, { trust: true })
    expect(asked(await load(repo))).toEqual(['run: make'])
  })

  test('a command cannot hide a part of itself', () => {
    expect(describeGrants([{ file: 'f', key: 'run', value: 'a\x1b]0;b\x07\rc\nd' }])).toContain(
      'a\\u{1b}]0;b\\u{7}\\u{d}c\\nd',
    )
  })
})

describe('attachments', () => {
  const png = (size) => Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex')], size)
  const attach = async (repo, ...specs) =>
    readAttachments(await openRepository(repo.dir), join(repo.dir, 'docs'), specs)

  test('text, lines and images are read from the current folder', async () => {
    const repo = open({ files: { 'docs/a.md': '1\n2\n3\n', 'docs/at:2': 'whole', 'shot.png': png(9) } })
    expect(await attach(repo, 'a.md:2-3', 'a.md:1', 'at:2', '../shot.png')).toEqual([
      { kind: 'text', name: 'docs/a.md:2-3', text: '2\n3\n' },
      { kind: 'text', name: 'docs/a.md:1', text: '1\n' },
      { kind: 'text', name: 'docs/at:2', text: 'whole' },
      { kind: 'image', name: 'shot.png', mimeType: 'image/png', base64: png(9).toString('base64') },
    ])
  })

  test('anything beyond the rules is refused with its cause', async () => {
    const repo = open({ files: { 'docs/a': '1\n2\n', 'docs/latin': Buffer.from([0xe9]), 'docs/s.png': png(9) } })
    repo.write('docs/full', 'x'.repeat(512 * 1024))
    repo.write('docs/over', `a\n${'x'.repeat(512 * 1024)}`)
    repo.write('docs/full.png', png(5 * 1024 * 1024))
    repo.write('docs/over.png', png(5 * 1024 * 1024 + 1))
    symlinkSync(join(repo.world.home, 'config.yaml'), join(repo.dir, 'docs/link'))
    const cases = [
      [['none'], 'no such file'],
      [['.'], 'not a file'],
      [['link'], 'outside the working tree'],
      [['../.git/config'], 'outside the working tree'],
      [['latin'], 'not UTF-8'],
      [['a:0-1'], 'its 2 lines'],
      [['a:2-1'], 'its 2 lines'],
      [['a:1-3'], 'its 2 lines'],
      [['s.png:1'], 'no lines'],
      [['over'], '512 KiB'],
      [['full', 'full', 'full', 'full', 'a'], '2 MiB'],
      [Array(21).fill('a'), '20 text files'],
      [['over.png'], '5 MiB'],
      [['full.png', 'full.png', 's.png'], '10 MiB'],
      [Array(5).fill('s.png'), '4 images'],
    ]
    for (const [specs, cause] of cases) await expect(attach(repo, ...specs)).rejects.toThrow(cause)
    expect(await attach(repo, 'over:1', 'full', 'full.png', 'full.png')).toHaveLength(4)
  })
})
