// The server as a person's own chat agent meets it.
import type { McpServer } from '@modelcontextprotocol/server'
import { findGroup } from '../../driver/groups/find.ts'
import { readBriefs } from '../../driver/handoff/briefs.ts'
import { chatCaller } from '../../driver/handoff/callers.ts'
import { describeBrief, describeWork } from '../../engine/brief.ts'
import { groupBriefing } from '../../engine/groups/briefing.ts'
import { HANDOFF } from '../../engine/handoff/protocol.ts'
import { quote } from '../../engine/prompts/template.ts'
import { paragraphs } from '../../engine/text.ts'
import type { Repository } from '../../git/repository.ts'
import { addBriefTools } from './brief-tools.ts'
import { addRunTools } from './run-tools.ts'

interface Chat {
  instructions: string
  addTools(server: McpServer): void
}

/** A run's agent may start this server too, from the person's own settings. It bears its driver's mark, and gets nothing. */
const isInsideRun = (): boolean => Object.keys(process.env).some((name) => name.startsWith('WARPFORGE_FAMILY_'))

export async function openChat(repo: Repository, groupName: string | undefined): Promise<Chat> {
  if (isInsideRun()) return { instructions: '', addTools() {} }
  const groupId = groupName === undefined ? undefined : (await findGroup(repo, groupName)).id
  const caller = chatCaller(repo, groupId)
  const { own, group } = await readBriefs(caller)
  return {
    // Some clients cut long instructions, so the way to the whole text comes first.
    instructions: paragraphs(
      `Warpforge keeps handoff briefs, and drives coding agents until a change is approved. Keep your brief current with ${HANDOFF}${group ? `, and the group's with "workflow": true` : ''}. read_brief gives the latest, in full.`,
      group ? paragraphs(...group.warnings, groupBriefing(group)) : '',
      own
        ? `An earlier chat in this checkout left a brief. Work since, read from git: ${describeWork(own.since) || 'none'}.\n${quote('brief', describeBrief(own))}`
        : '',
    ),
    addTools(server) {
      addBriefTools(server, async () => caller)
      addRunTools(server, repo, groupId)
    },
  }
}
