import { expect, test } from 'vitest'
import { CHOSEN } from './rig/agents.ts'
import { openRealRepo } from './rig/world.ts'

test('doctor reports the models and modes of every agent, and asks no model', async () => {
  const { repo, model } = await openRealRepo(CHOSEN[0])
  const checkups = await repo.warpforge('doctor')
  for (const id of CHOSEN) {
    const checkup = checkups.find((one) => one.id === id)
    expect(checkup).toMatchObject({ status: 'ready', version: expect.stringMatching(/^\d/) })
    expect(checkup.models).toContain(checkup.model)
    expect(checkup.modes).toContain(checkup.mode)
  }
  expect(model.requests).toEqual([])
})
