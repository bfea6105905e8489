import { join } from 'node:path'
import { build } from 'rolldown'
import { PROJECT, SCRIPTED_AGENT } from './paths.ts'

export default async function setup() {
  const input = join(PROJECT, 'test/support/scripted-agent.ts')
  await build({ input, platform: 'node', output: { file: SCRIPTED_AGENT, format: 'cjs' } })
}
