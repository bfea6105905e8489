import { mkdirSync, writeFileSync } from 'node:fs'
import { networkInterfaces } from 'node:os'
import { dirname, join } from 'node:path'
import { REAL_AGENTS } from './agents.ts'

/** Writes every agent's settings into a throwaway home, and gives the variables that go with them. */
export function aimAgentsAt(modelUrl, home, { loggedIn }) {
  if (
    Object.values(networkInterfaces())
      .flat()
      .some(({ internal }) => !internal)
  ) {
    throw new Error('Real agents run only without a network. Use `npm run test:agents` or `npm run with-agents`.')
  }
  const variables = { HOME: home, TMPDIR: join(home, 'tmp'), SHELL: '/bin/bash' }
  mkdirSync(variables.TMPDIR, { recursive: true })
  if (!loggedIn) return variables
  for (const [id, { env, files }] of Object.entries(REAL_AGENTS)) {
    Object.assign(variables, env(`${modelUrl}/${id}`))
    for (const [path, content] of Object.entries(files(`${modelUrl}/${id}`))) {
      mkdirSync(dirname(join(home, path)), { recursive: true })
      writeFileSync(join(home, path), content)
    }
  }
  return variables
}
