import type { Brief, WorkSince } from '../brief.ts'
import { Refusal } from '../refusal.ts'
import { byteLength } from '../text.ts'

export interface GroupSettings {
  name: string
  status: 'open' | 'archived' | 'deleted'
  /** The URL or absolute path that the group was shared to. */
  remote?: string
}

export interface GroupBrief extends Brief {
  revision: string
  parents: string[]
}

export interface Member {
  run: string
  repository: string
  title: string
  branch: string | null
  status: string
  at: number
}

/** A group as a reader sees it. */
export interface GroupReading extends GroupSettings {
  id: string
  /** Where it syncs to, without credentials; null if that is this repository. */
  home: string | null
  lastActivity: number
  members: Member[]
  /** The briefs that nothing has superseded, newest first: normally one. */
  briefs: (GroupBrief & { since: WorkSince })[]
  warnings: string[]
}

const MOST_NAME_BYTES = 100

/** A name is also a folder's, and is typed as an argument. */
export const isGroupName = (name: unknown): boolean =>
  typeof name === 'string' &&
  byteLength(name) <= MOST_NAME_BYTES &&
  /^(?![-.\s])[^/\\\p{C}\p{Zl}\p{Zp}]+(?<!\s)$/u.test(name)

export function checkGroupName(name: string): string {
  if (isGroupName(name)) return name.normalize()
  throw new Refusal(
    `${JSON.stringify(name.slice(0, MOST_NAME_BYTES))} cannot name a group.`,
    `Use one line of at most ${MOST_NAME_BYTES} bytes, without slashes, that does not start with a dot, a dash or a space.`,
  )
}

/** Names that differ only in case would share a folder on macOS. */
export const isSameName = (one: string, other: string): boolean =>
  one.normalize().toLowerCase() === other.normalize().toLowerCase()

/** Never a remote's name or a relative path, which mean something else to each member, nor a command to run. */
export const isShareable = (location: unknown): boolean =>
  typeof location === 'string' && /^(\/|(?!-|[\w+.-]+::)[^/\s]+:)\P{Cc}+$/u.test(location)
