import { spawnSync } from 'node:child_process'
import { expect } from 'vitest'

/** Runs a shell script in a repository, which must succeed. */
export function sh(repo, script) {
  const options = { cwd: repo.dir, env: repo.world.env, encoding: 'utf8' }
  const { status, stdout, stderr } = spawnSync('sh', ['-ec', script], options)
  expect(status, `${script}\n${stdout}${stderr}`).toBe(0)
  return stdout.trimEnd()
}

/** All that a run must leave as it is. */
export const belongings = (repo) =>
  sh(
    repo,
    `git for-each-ref refs/heads refs/tags refs/stash refs/remotes
     cd "$(git rev-parse --git-dir)"
     ls -d sharedindex.* rebase-* *_HEAD 2>/dev/null || true
     cat HEAD index config 2>/dev/null | cksum`,
  )

export const expectSound = (repo) =>
  expect(sh(repo, 'git fsck --strict --no-dangling 2>&1')).not.toMatch(/error|warning|missing|broken/)

export async function refusal(repo, ...args) {
  const { code, stderr } = await repo.cli(...args)
  expect(code, stderr).toBe(2)
  expect(stderr).toMatch(/^hint: /m)
  return stderr
}
