import { isCancel, multiselect, note, select } from '@clack/prompts'
import { Refusal } from '../../engine/refusal.ts'
import type { Proposal } from './proposal.ts'

const output = process.stderr

function answered<Value>(value: Value): Exclude<Value, symbol> {
  if (!isCancel(value)) return value as Exclude<Value, symbol>
  throw new Refusal('Cancelled, and nothing was written.', '`warpforge init` starts again.')
}

export const describeProposal = ({ installed, own, agent, reviewer, checks }: Proposal): string =>
  [
    `Agents found  ${[...(own ? [`${own} (your own)`] : []), ...installed].join(', ') || 'none'}`,
    ...(agent ? [`Works         ${agent}`] : []),
    ...(reviewer ? [`Reviews       ${reviewer}`] : []),
    `Checks        ${checks.join(`\n${' '.repeat(14)}`) || 'none'}`,
  ].join('\n')

async function adjust(proposal: Proposal): Promise<Proposal> {
  const { installed } = proposal
  const choose = async (message: string, initialValue?: string): Promise<string> =>
    answered(await select({ message, options: installed.map((value) => ({ value })), initialValue, output }))
  const agent = installed.length > 1 ? await choose('Who does the work?', proposal.agent) : proposal.agent
  const reviewer =
    proposal.reviewer &&
    (await choose(
      'Who reviews it?',
      installed.find((id) => id !== agent),
    ))
  const options = proposal.checks.map((value) => ({ value }))
  const message = 'Which checks must pass?'
  const kept =
    options.length > 0
      ? answered(await multiselect({ message, options, initialValues: proposal.checks, required: false, output }))
      : []
  const checks = proposal.checks.filter((check) => kept.includes(check))
  return { ...proposal, agent, reviewer: reviewer === agent ? undefined : reviewer, checks }
}

/** The proposal as the user wants it, or none. One Enter accepts it. */
export async function agreeOn(proposal: Proposal, refusal: string): Promise<Proposal | undefined> {
  note(describeProposal(proposal), 'A setup for this repository', { output, format: (line) => line })
  const adjustable = proposal.installed.length > 1 || proposal.checks.length > 0
  const options = [
    { value: 'yes', label: proposal.checks.length > 0 ? 'Yes, and let runs use these commands' : 'Yes' },
    ...(adjustable ? [{ value: 'adjust', label: 'Let me choose' }] : []),
    { value: 'no', label: refusal },
  ]
  const choice = answered(await select({ message: 'Write it to .warpforge/?', options, output }))
  if (choice === 'no') return undefined
  return choice === 'adjust' ? adjust(proposal) : proposal
}
