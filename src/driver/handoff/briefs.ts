// An agent reads and writes its own brief and its group's, over MCP or in the text of a reply.
import { checkBrief, WRITE_LIMIT } from '../../engine/brief.ts'
import { MOST_MEMBERS } from '../../engine/groups/briefing.ts'
import type { GroupReading } from '../../engine/groups/model.ts'
import { type ReadBrief, staleness } from '../../engine/handoff/handover.ts'
import { Refusal } from '../../engine/refusal.ts'
import { workSince } from '../../git/checkout-facts.ts'
import { resolveRevision } from '../../git/repository.ts'
import { isLiveGroup } from '../../state/groups/read.ts'
import type { Caller } from './callers.ts'

export interface Written {
  outcome: 'written'
  writtenAt: number
  warnings: string[]
}

const groups = () => import('../groups/briefs.ts')

async function writeOwn(caller: Caller, input: unknown): Promise<Written> {
  const slots = checkBrief(input)
  const head = (await resolveRevision(caller.repo, 'HEAD')) ?? null
  const writtenAt = Date.now()
  await caller.keep({ ...slots, author: 'agent', run: caller.run, head, writtenAt })
  return { outcome: 'written', writtenAt, warnings: [] }
}

async function writeShared(caller: Caller, input: unknown): Promise<Written> {
  const { repo, run, group } = caller
  if (!group || !(await isLiveGroup(repo, group.id))) {
    throw new Refusal(
      "This session is in no group, so it cannot write a group's brief.",
      'Leave out `workflow` to write your own brief. Only a person can make a group or put a session in one.',
    )
  }
  const writer = { author: 'agent', run, parents: group.heads } as const
  const { revision, writtenAt, warnings } = await (await groups()).writeGroupBrief(repo, group.id, input, writer)
  await caller.hasRead([revision])
  return { outcome: 'written', writtenAt, warnings }
}

export async function writeBrief(caller: Caller, input: Record<string, unknown>): Promise<Written> {
  const shared = input.workflow ?? false
  if (typeof shared !== 'boolean') throw new Refusal('`workflow` is not true or false.', 'Give it as a boolean.')
  if (caller.writes >= WRITE_LIMIT) {
    throw new Refusal(
      `This session has written a brief ${WRITE_LIMIT} times, which is the limit.`,
      'The last one stands. Go on with the work.',
    )
  }
  const written = await (shared ? writeShared : writeOwn)(caller, input)
  caller.countWrite()
  return written
}

export async function readGroupOf(caller: Caller): Promise<GroupReading | undefined> {
  const { repo, group } = caller
  if (!group || !(await isLiveGroup(repo, group.id))) return undefined
  const reading = await (await groups()).readGroupBrief(repo, group.id)
  await caller.hasRead(reading.briefs.map(({ revision }) => revision))
  return reading
}

export const readOwnBrief = async ({ repo, brief }: Pick<Caller, 'repo' | 'brief'>): Promise<ReadBrief | undefined> =>
  brief && (await workSince(repo, [brief]))[0]

export interface Briefs {
  own: ReadBrief | null
  group: GroupReading | null
  warnings: string[]
}

export async function readBriefs(caller: Caller): Promise<Briefs> {
  const [own, group] = await Promise.all([readOwnBrief(caller), readGroupOf(caller)])
  const warnings = [...staleness('this session', own), ...(group ? staleness(group.name, group.briefs[0]) : [])]
  return {
    own: own ?? null,
    group: group ? { ...group, members: group.members.slice(0, MOST_MEMBERS) } : null,
    warnings,
  }
}
