import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Grant } from '../engine/config/grants.ts'
import type { Repository } from '../git/repository.ts'
import { replaceFile } from './files.ts'
import { userDirectory } from './home.ts'

/** What a repository's files ask for, and the user has not yet agreed to. */
export interface TrustRequest {
  /** The common git directory, so that an answer holds in every worktree. */
  repository: string
  grants: Grant[]
}

/** One file for each agreement, so that two processes never lose each other's. */
function recordOf(repository: string, { key, value }: Grant): { path: string; text: string } {
  const text = `${JSON.stringify({ version: 1, repository, key, value })}\n`
  return { path: join(userDirectory(), 'trust', `${createHash('sha256').update(text).digest('hex')}.json`), text }
}

export function findUntrusted({ commonDir }: Repository, all: Grant[]): TrustRequest | undefined {
  const byRecord = new Map(all.map((grant) => [recordOf(commonDir, grant).path, grant]))
  const grants = [...byRecord].flatMap(([path, grant]) => (existsSync(path) ? [] : [grant]))
  return grants.length > 0 ? { repository: commonDir, grants } : undefined
}

export function rememberTrust({ repository, grants }: TrustRequest): void {
  for (const { path, text } of grants.map((grant) => recordOf(repository, grant))) replaceFile(path, text)
}
