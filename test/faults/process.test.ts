import { expect, test } from 'vitest'
import { sh } from '../stages/support.ts'
import { CLI } from '../support/paths.ts'
import { openRepo } from '../support/world.ts'

test('a command that is left with nothing to wait for does not exit 0', async () => {
  const repo = openRepo('calculator')
  const silentGit = `const { PassThrough: Pipe } = require('node:stream')
    require('node:child_process').spawn = () => ({ on() {}, stdin: new Pipe(), stdout: new Pipe(), stderr: new Pipe() })`
  repo.write('../silent-git.cjs', silentGit)
  const { code, stderr } = await repo.start(['verify'], { env: { NODE_OPTIONS: '--require ../silent-git.cjs' } }).done
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('hint:') })
})

test('a command that needs no repository works in a folder that was removed', () => {
  const command = `mkdir gone; cd gone; rmdir ../gone; "${process.execPath}" "${CLI}" list --all --json`
  expect(JSON.parse(sh(openRepo('calculator'), command))).toEqual([])
})
