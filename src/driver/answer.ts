import { openQuestion } from '../engine/run/answers.ts'
import type { Answer } from '../engine/run/events.ts'
import { reviewedOutputPath } from '../state/places.ts'
import { readSaved } from '../state/project-files.ts'
import { agentNamed } from './agent-named.ts'
import type { RunHandle } from './run-handle.ts'

/** Records an answer for the question that is open now. If another opens meanwhile, the answer is refused. */
export async function recordAnswer(handle: RunHandle, answer: Answer): Promise<void> {
  const { repo, run } = handle
  const question = answer.question ?? openQuestion(run).id
  const agent = answer.agent && agentNamed(answer.agent, run.spec.settings).id
  const edited = reviewedOutputPath(repo, run)
  const output = edited && readSaved(edited)?.trimEnd()
  await handle.record([{ type: 'answered', ...answer, question, agent, output }])
}
