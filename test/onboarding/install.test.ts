// Each install starts from a copy of the checkout, so that the dist/ that other tests use stays as it is.
import { execFile, execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { PROJECT } from '../support/paths.ts'
import { openRepo, Repo, World } from '../support/world.ts'

const run = promisify(execFile)
const { version } = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8'))

/** With the user's own registry and cache, and none of the settings that `npm test` hands down. */
function npm(cwd, ...args) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name)),
  )
  return run('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], { cwd, env })
}

function copyOfCheckout(world) {
  const copy = new Repo(world, join(world.dir, 'checkout'))
  const listed = execFileSync('git', ['ls-files', '-z', '-co', '--exclude-standard'], {
    cwd: PROJECT,
    encoding: 'utf8',
  })
  for (const path of listed.split('\0').filter((path) => path && existsSync(join(PROJECT, path))))
    cpSync(join(PROJECT, path), join(copy.dir, path))
  return copy
}

async function expectWorkingInstall(world, source) {
  const prefix = join(world.dir, 'prefix with space')
  mkdirSync(join(prefix, 'lib'), { recursive: true })
  await npm(world.dir, 'install', '--global', '--prefix', prefix, source)
  const env = { ...world.env, TMPDIR: world.dir }
  const warpforge = (...args) => run(join(prefix, 'bin/warpforge'), args, { cwd: world.env.HOME, env })
  expect((await warpforge('--version')).stdout).toBe(`${version}\n`)
  expect(JSON.parse((await warpforge('demo', '--json')).stdout)).toMatchObject({ outcome: 'approved' })
  return join(prefix, 'lib/node_modules/warpforge')
}

test('the packed tarball installs small, with its notices and schemas, and runs the demo', async () => {
  const world = new World()
  const { dir } = copyOfCheckout(world)
  symlinkSync(join(PROJECT, 'node_modules'), join(dir, 'node_modules'))
  await npm(dir, 'pack', '--pack-destination', world.dir)
  const installed = await expectWorkingInstall(world, `./warpforge-${version}.tgz`)

  const sizes = readdirSync(installed, { recursive: true }).map((path) => statSync(join(installed, path)).size)
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(10 * 2 ** 20)
  const notices = readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8')
  for (const name of ['@agentclientprotocol/sdk', 'clipanion', 'yaml']) expect(notices).toContain(`\n${name} `)
  expect(readdirSync(join(installed, 'dist/schemas'))).toHaveLength(4)
}, 120_000)

// This leans on how npm works inside (see scripts/prepare.mjs), and npm exits 0 when it fails.
test('a git URL installs, and runs the demo', async () => {
  const world = new World()
  const copy = copyOfCheckout(world)
  copy.git('init', '-q')
  copy.commit()
  await expectWorkingInstall(world, `git+file://${copy.dir}`)
}, 300_000)

test("the demo fails a check, mends a finding and is approved, and leaves the user's things alone", async () => {
  const repo = openRepo('calculator', {}, { config: { checks: ['false'], agent: 'nobody' } })
  repo.git('config', '--global', 'commit.gpgsign', 'true')
  const { code, stdout, stderr } = await repo.start(['demo', '--json'], { env: { TMPDIR: repo.world.dir } }).done
  const result = JSON.parse(stdout)
  expect(code).toBe(0)
  expect(result).toMatchObject({ outcome: 'approved', round: 3, findings: [{ severity: 'high', status: 'fixed' }] })
  expect(stderr).toMatch(/agents are scripted.*login\.test\.mjs.* failed.*warpforge init/s)
  expect(stderr).toContain(`cd ${result.workdir}`)

  expect(new Repo(repo.world, result.workdir).git('status', '--short')).toBe(' M login.mjs\n M login.test.mjs')
  expect(repo.git('status', '--short', '--ignored') + repo.git('for-each-ref', 'refs/warpforge')).toBe('')
  expect(readdirSync(repo.world.home)).toEqual(['config.yaml'])
})
