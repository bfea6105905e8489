import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { edit } from '../support/script.ts'
import { put } from '../support/world.ts'
import { CHOSEN, REAL_AGENTS } from './rig/agents.ts'
import { UNKNOWN_MODEL } from './rig/model.ts'
import { inOrder, runShell, text } from './rig/moves.ts'
import { authorDoes, rewriteSum } from './rig/parts.ts'
import { openRealRepo } from './rig/world.ts'

describe.for(CHOSEN)('%s', (agent) => {
  const { instructions, forbidTouch, model: other } = REAL_AGENTS[agent]
  const reviewing = (reviewer, options) =>
    openRealRepo('coder', { scripts: { coder: edit('changed') }, review: { reviewers: [reviewer] }, ...options })

  test("the user's instruction files and deny rules keep applying", async () => {
    const files = { [instructions[0]]: 'The repository prefers tabs.\n' }
    const { repo, model, world } = await openRealRepo(agent, { files, config: { permissions: 'all' } })
    put(join(world.env.HOME, instructions[1]), 'The user prefers short names.\n')
    put(join(world.env.HOME, forbidTouch[0]), forbidTouch[1])
    model.script = authorDoes(inOrder(runShell('cp sum.js copy.js'), runShell('touch forbidden'), text('Done.')))

    expect(await repo.run()).toMatchObject({ question: null, outcome: 'approved' })
    expect([repo.has('copy.js'), repo.has('forbidden')]).toEqual([true, false])
    expect(model.requests[0].raw).toContain('The repository prefers tabs.')
    expect(model.requests[0].raw).toContain('The user prefers short names.')
  })

  test('a pinned model is the one asked, also after a resume', async () => {
    const { repo, model } = await openRealRepo(agent, {
      scripts: {},
      review: { reviewers: [{ agent, model: other.pinned }] },
    })
    model.script = authorDoes(rewriteSum(repo, 'first\n'))
    const { id } = await repo.run('--model', other.pinned)
    model.script = authorDoes(rewriteSum(repo, 'second\n'))

    expect(await repo.resume(id, '--note', 'Once more')).toMatchObject({ question: null, outcome: 'approved' })
    expect([...new Set(model.requests.map((request) => request.model))]).toEqual([
      expect.stringMatching(other.requested),
    ])
  })

  test("a reviewer's unknown model fails before any work", async () => {
    const { repo, world } = await reviewing({ agent, model: UNKNOWN_MODEL })
    const { question } = await repo.run()
    expect(question).toMatchObject({ kind: 'failure', text: expect.stringMatching(/"no-such-model" \(it offers \S/) })
    expect(world.prompts('coder')).toEqual([])
  })

  // OpenCode needs no login, as it comes with free models.
  test.skipIf(agent === 'opencode')("a reviewer's missing login fails before any work", async () => {
    const { repo, world } = await reviewing({ agent }, { loggedIn: false })
    const { question } = await repo.run()
    expect(question).toMatchObject({
      kind: 'failure',
      text: expect.stringMatching(/is not logged in.*To log in, run/s),
    })
    expect(world.prompts('coder')).toEqual([])
  })
})
