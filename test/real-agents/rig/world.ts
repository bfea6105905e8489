import { onTestFinished } from 'vitest'
import { World } from '../../support/world.ts'
import { aimAgentsAt } from './home.ts'
import { startModel } from './model.ts'

/** The calculator repository, in a world whose real agents talk to `model.script`. `agent` leads and reviews. */
export async function openRealRepo(
  agent,
  { config = {}, review = {}, scripts = {}, loggedIn = true, ...options } = {},
) {
  const world = new World(scripts, { agent, ...config })
  const model = await startModel()
  onTestFinished(model.close)
  Object.assign(world.env, aimAgentsAt(model.url, world.env.HOME, { loggedIn }))
  const repo = world.repo('calculator', { review: { reviewers: [{ agent }], ...review }, ...options })
  return { repo, model, world }
}
