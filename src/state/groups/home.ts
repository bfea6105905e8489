// What this repository alone knows of a group's home. It is never synced: it may hold a private path or a token.
import { join } from 'node:path'
import { areTexts, fromStoredJson, isTime, toStoredJson } from '../../engine/stored-json.ts'
import type { Repository } from '../../git/repository.ts'
import { readIfPresent, replaceFile } from '../files.ts'
import type { Group } from './read.ts'

export interface HomeRecord {
  /** How the home is reached from here, for as long as the group's shared remote is `standsFor`. */
  location?: string
  standsFor?: string
}

export interface LastSync {
  tip?: string
  /** When it began. */
  at?: number
  /** When the home has since failed to answer. */
  silentAt?: number
}

const fileOf = (repo: Repository, id: string, kind: 'home' | 'synced'): string =>
  join(repo.commonDir, 'warpforge', 'groups', `${id}.${kind}.json`)

function read<T extends object>(path: string): Partial<T> {
  const record = fromStoredJson<T>(
    readIfPresent(path) ?? '',
    ({ location, at }) => areTexts(location ?? '') && isTime(at ?? 0),
  )
  return typeof record === 'string' ? {} : record
}

/** Where a group syncs to, or nothing if its home is this repository. */
export function homeOf(repo: Repository, { id, remote }: Group): string | undefined {
  const { location, standsFor } = read<HomeRecord>(fileOf(repo, id, 'home'))
  return (standsFor === remote && location) || remote
}

export const rememberHome = (repo: Repository, id: string, home: HomeRecord): void =>
  replaceFile(fileOf(repo, id, 'home'), toStoredJson(home))

export const lastSync = (repo: Repository, id: string): LastSync => read<LastSync>(fileOf(repo, id, 'synced'))

export const rememberSync = (repo: Repository, id: string, sync: LastSync): void =>
  replaceFile(fileOf(repo, id, 'synced'), toStoredJson(sync))

const SILENCE_REMEMBERED_MS = 60_000

/** A run's reports do not wait for such a home again: they go out with a later sync. */
export const wasJustSilent = (repo: Repository, id: string): boolean =>
  Math.abs(Date.now() - (lastSync(repo, id).silentAt ?? 0)) < SILENCE_REMEMBERED_MS
