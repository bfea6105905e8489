import { aside, noteTrouble } from '../asides.ts'
import type { StepContext } from '../step-context.ts'
import { writeBrief } from './briefs.ts'
import { runCaller } from './callers.ts'

/** Writes the briefs that an agent put in its reply. One that is refused is noted, and fails nothing. */
export async function writeFromReply(
  handoffs: Record<string, unknown>[],
  seat: string,
  { handle, workdir }: StepContext,
): Promise<void> {
  for (const input of handoffs) {
    const write = (): Promise<unknown> =>
      writeBrief(runCaller(handle, workdir.repo, seat), input).catch(({ message }: Error) =>
        noteTrouble(handle, `The brief in the agent's reply is not kept. ${message}`),
      )
    if (input.workflow) aside(write)
    else await write()
  }
}
