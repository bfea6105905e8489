import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { KNOWN_AGENTS } from '../../src/agents/known.ts'
import { PROJECT } from '../support/paths.ts'
import { approve, finding, reject } from '../support/script.ts'
import { openRepo } from '../support/world.ts'
import { has, setPath } from './support.ts'

const page = readFileSync(join(PROJECT, 'docs/ci.md'), 'utf8')
const recipes = [...page.matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text]) => text)
const jobs = Object.assign({}, ...recipes.map((text) => parse(text).jobs))

test.skipIf(!has('actionlint'))('the recipes pass actionlint', () => {
  const results = recipes.map((input) => spawnSync('actionlint', ['-'], { input, encoding: 'utf8' }))
  expect(results).toMatchObject([0, 0].map((status) => ({ status, stdout: '' })))
})

test('the review recipe installs the pinned adapter', () => {
  expect(page).toContain(KNOWN_AGENTS.find(({ id }) => id === 'claude').adapter.package)
})

test('their warpforge steps annotate a rejected branch, and pass an approved one', () => {
  const repo = openRepo('calculator', { coder: [], reviewer: [reject(finding('It subtracts')), approve()] })
  setPath(repo.world)
  repo.git('update-ref', 'refs/remotes/origin/main', 'HEAD')
  repo.write('sum.js', 'changed\n')
  repo.commit()
  repo.git('checkout', '-q', '--detach')
  const summary = join(repo.world.dir, 'summary.md')
  const env = {
    ...repo.world.env,
    CI: 'true',
    GITHUB_BASE_REF: 'main',
    GITHUB_STEP_SUMMARY: summary,
    TITLE: '--fix it',
  }
  const play = (job) =>
    jobs[job].steps
      .filter(({ run }) => run?.startsWith('warpforge'))
      .map(({ run }) => spawnSync('sh', ['-ec', run], { cwd: repo.dir, env, encoding: 'utf8' }))

  expect(play('review')).toMatchObject([
    { status: 1 },
    { status: 0, stdout: expect.stringMatching(/^::error file=sum\.js,line=1.*It subtracts/m) },
  ])
  expect(readFileSync(summary, 'utf8')).toContain('It subtracts')
  expect(play('verify')).toMatchObject([{ status: 1 }])
  expect([...play('review'), ...play('verify')].map(({ status }) => status)).toEqual([0, 0, 0])
})
