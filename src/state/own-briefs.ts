// What is kept of agents' own briefs outside a run's record.
import { appendFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { type Brief, checkBrief } from '../engine/brief.ts'
import type { Run } from '../engine/run/run.ts'
import { fromStoredJson, isTime, toStoredJson } from '../engine/stored-json.ts'
import type { Repository } from '../git/repository.ts'
import { readIfPresent, replaceFile } from './files.ts'
import { ensureFolder, folderOf } from './places.ts'

/** A chat agent has no run. Its brief belongs to the checkout, where the next chat finds it. */
const chatBriefPath = (repo: Repository): string => join(repo.gitDir, 'warpforge', 'chat-brief.json')

export function readChatBrief(repo: Repository): Brief | undefined {
  const text = readIfPresent(chatBriefPath(repo)) ?? ''
  const brief = fromStoredJson<Brief>(text, (fields) => isTime(fields.writtenAt) && Boolean(checkBrief(fields)))
  return typeof brief === 'string' ? undefined : brief
}

export const writeChatBrief = (repo: Repository, brief: Brief): void =>
  replaceFile(chatBriefPath(repo), toStoredJson(brief))

/** A session outlives its processes, so its writes are counted in a file: one byte each. */
const tallyName = (seat: string): string => `.${encodeURIComponent(seat)}.writes`

export const writesOf = (repo: Repository, run: Run, seat: string): number =>
  statSync(join(folderOf(repo, run), tallyName(seat)), { throwIfNoEntry: false })?.size ?? 0

export const countWrite = (repo: Repository, run: Run, seat: string): void =>
  appendFileSync(join(ensureFolder(repo, run), tallyName(seat)), '.')

export const forgetWrites = (repo: Repository, run: Run, seat: string): void =>
  rmSync(join(folderOf(repo, run), tallyName(seat)), { force: true })
