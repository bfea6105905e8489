// The two kinds of agent that keep briefs: a run's own, and a person's chat agent.
import type { Brief } from '../../engine/brief.ts'
import type { Run } from '../../engine/run/run.ts'
import type { Repository } from '../../git/repository.ts'
import { countWrite, readChatBrief, writeChatBrief, writesOf } from '../../state/own-briefs.ts'
import type { RunHandle } from '../run-handle.ts'

export interface Caller extends Pick<Run, 'brief' | 'group'> {
  /** The checkout that it works in. */
  repo: Repository
  run?: string
  /** How often its session has written. */
  writes: number
  countWrite(): void
  keep(brief: Brief): Promise<void>
  /** Notes the revisions of the group's brief that it has seen, and so may replace. */
  hasRead(heads: string[]): Promise<void>
}

export function runCaller(handle: RunHandle, repo: Repository, seat: string): Caller {
  const { id, brief, group } = handle.run
  return {
    repo,
    run: id,
    brief,
    group,
    writes: writesOf(repo, handle.run, seat),
    countWrite: () => countWrite(repo, handle.run, seat),
    keep: (written) => handle.record([{ type: 'brief_written', brief: written }]),
    hasRead: (heads) =>
      handle.record(({ group: now }) =>
        now && now.id === group?.id && `${now.heads}` !== `${heads}`
          ? [{ type: 'grouped', group: { id: now.id, heads } }]
          : [],
      ),
  }
}

export function chatCaller(repo: Repository, groupId?: string): Caller {
  return {
    repo,
    get brief() {
      return readChatBrief(repo)
    },
    group: groupId ? { id: groupId, heads: [] } : undefined,
    writes: 0,
    countWrite() {
      this.writes++
    },
    keep: async (brief) => writeChatBrief(repo, brief),
    async hasRead(heads) {
      if (this.group) this.group.heads = heads
    },
  }
}
