import { spawnSync } from 'node:child_process'
import { type AgentSpec, adapterInstallCommand, missingAdapter, requireInstalled } from '../../agents/catalog.ts'
import { Refusal } from '../../engine/refusal.ts'
import { canAsk } from './trust.ts'

async function agrees(message: string): Promise<boolean> {
  if (!canAsk()) return false
  const { confirm } = await import('@clack/prompts')
  return (await confirm({ message, output: process.stderr })) === true
}

/** Makes sure that these agents can be started, and offers to install the ACP adapters that they lack. */
export async function offerAdapters(specs: AgentSpec[]): Promise<void> {
  const lacking = specs.filter(missingAdapter)
  for (const spec of specs) if (!lacking.includes(spec)) requireInstalled(spec)
  if (lacking.length === 0) return

  const names = [...new Set(lacking.map(({ name }) => name))].join(' and ')
  const packages = [...new Set(lacking.flatMap((spec) => missingAdapter(spec) ?? []))]
  const command = adapterInstallCommand(packages, lacking[0]?.adaptersDir)
  const problem = `Warpforge talks to ${names} through an ACP adapter, which is not installed.`
  if (!(await agrees(`${problem} Run \`${command}\` now?`))) throw new Refusal(problem, `Run \`${command}\`.`)

  const { status } = spawnSync(`${command} --no-audit --no-fund`, { shell: true, stdio: ['ignore', 2, 2] })
  if (status !== 0)
    throw new Refusal('The adapter could not be installed.', `Mend what npm reported, then run \`${command}\`.`)
  for (const spec of lacking) requireInstalled(spec)
}
