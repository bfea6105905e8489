import { build } from 'esbuild'
import { SCRIPTED_AGENT } from './paths.ts'

export default async function setup() {
  const entryPoints = ['test/support/scripted-agent.ts']
  await build({ entryPoints, outfile: SCRIPTED_AGENT, bundle: true, platform: 'node', logLevel: 'warning' })
}
