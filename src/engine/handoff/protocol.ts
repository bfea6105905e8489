// How an agent that edits is asked to keep its brief, and how one without the tool is heard.
import { fieldsOf, proseOf, scanBlocks } from '../replies/blocks.ts'
import { paragraphs } from '../text.ts'
import type { Reply } from '../turn.ts'

/** The name of the tool, and the key of the block that stands in for it. */
export const HANDOFF = 'session_handoff'

const SAMPLE = { goal: '<the aim>', decisions: '<what is settled, and why>', nextStep: '<what to do first>' }

export const keepingBrief = (inGroup: boolean): string =>
  paragraphs(
    `Another agent may have to take over without this conversation, so keep your handoff brief current: call the
${HANDOFF} tool of the warpforge MCP server whenever you settle or rule out something that the files do not show.
If you lack that tool, put its arguments in your reply instead:
\`\`\`json\n${JSON.stringify({ [HANDOFF]: SAMPLE })}\n\`\`\``,
    inGroup &&
      `Before you finish, also write the group's brief, with "workflow": true, for those who work in its other repositories.
That replaces it whole, so keep all of it that still holds. The read_brief tool gives the latest.`,
  )

/** The last block for each of the two briefs, and the reply without any of them. */
export function takeHandoffs(reply: Reply): { reply: Reply; handoffs: Record<string, unknown>[] } {
  if (!reply.whole.includes(HANDOFF)) return { reply, handoffs: [] }
  const scan = scanBlocks(reply.whole)
  const written = scan.blocks
    .flatMap(({ value }) => (HANDOFF in value ? [fieldsOf(value[HANDOFF])] : []))
    .filter(({ goal }) => goal !== SAMPLE.goal)
  const whole = proseOf(reply.whole, scan, [HANDOFF])
  const closing = proseOf(reply.closing, scanBlocks(reply.closing), [HANDOFF])
  return {
    reply: { ...reply, whole, closing },
    handoffs: [...new Map(written.map((fields) => [fields.workflow === true, fields])).values()],
  }
}
