// What a person's chat agent may do in their name. Trust, permissions, waivers and approvals are never delegated.
import { requireInstalled } from '../agents/catalog.ts'
import { Refusal } from '../engine/refusal.ts'
import { openQuestion } from '../engine/run/answers.ts'
import type { Answer } from '../engine/run/events.ts'
import type { Repository } from '../git/repository.ts'
import { answerRun } from './operations.ts'
import { prepareRun, type RunRequest } from './prepare.ts'
import type { RunHandle } from './run-handle.ts'
import { startRun } from './start.ts'
import { detach } from './take.ts'

export async function startForPerson(
  repo: Repository,
  request: RunRequest,
): Promise<{ handle: RunHandle; warnings: string[] }> {
  const prepared = await prepareRun(repo, request)
  if (prepared.untrusted) {
    throw new Refusal(
      "This repository's files name commands or permissions that the person has not trusted, and only a person can.",
      'Ask them to start one run in a terminal, with `warpforge run`, and to agree there.',
    )
  }
  for (const agent of prepared.agents) requireInstalled(agent)
  const driving = await startRun(repo, prepared)
  await detach(driving)
  return { handle: driving.handle, warnings: prepared.warnings }
}

export function answerForPerson(handle: RunHandle, answer: Answer): Promise<Error | undefined> {
  const { id, kind } = openQuestion(handle.run)
  const choice = answer.answer.trim().toLowerCase()
  const reserved =
    (kind === 'approval' && 'answer an approval question') ||
    (kind === 'permission' && choice !== 'deny' && 'grant a permission') ||
    (kind !== 'input' && choice === 'waive' && 'waive a finding')
  if (reserved) {
    throw new Refusal(
      `Only a person can ${reserved}.`,
      `Show them the question. They can answer it in a terminal, with \`warpforge answer ${handle.run.id}\`.`,
    )
  }
  // Bound to the question that was judged here, in case another opens meanwhile.
  if (answer.question && answer.question !== id)
    throw new Refusal(`The open question is ${id}, not ${answer.question}.`, 'Read the run again.')
  return answerRun(handle, { ...answer, question: id })
}
