// A start that is killed between making its worktree and saving its run leaves a worktree that no run names.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { changedEntries } from '../git/changes.ts'
import { openRepository, type Repository } from '../git/repository.ts'
import { snapshot } from '../git/snapshot.ts'
import { checkoutName, hasStrayCommits, isLocked } from '../git/worktrees.ts'
import type { RunList } from '../state/run-list.ts'
import { worktreesFolder } from './worktree.ts'

/** A younger one may belong to a start that is still under way. */
const LONGEST_START_MS = 3_600_000

/** Half made, it lacks files. Any other difference from its HEAD may be someone's work. */
async function isUnused(repo: Repository, path: string, { runs }: RunList): Promise<boolean> {
  const worktree = await openRepository(path)
  if (worktree.root !== path || worktree.commonDir !== repo.commonDir || path === repo.root) return false
  if (isLocked(worktree) || runs.some(({ checkout }) => checkout === checkoutName(worktree))) return false
  const changes = await changedEntries(worktree, 'HEAD', await snapshot(worktree))
  return changes.every(({ after }) => !after) && !(await hasStrayCommits(worktree, 0))
}

/** Those in which nothing would be lost. An unreadable run may name any of them. */
export async function findOrphans(repo: Repository, list: RunList): Promise<{ id: string; worktree: string }[]> {
  const folder = worktreesFolder(repo)
  if (list.unreadable.length > 0 || !statSync(folder, { throwIfNoEntry: false })) return []
  const named = new Set(list.runs.map(({ worktree }) => worktree))
  const orphans = []
  for (const id of readdirSync(folder)) {
    const worktree = join(folder, id)
    if (named.has(worktree) || Date.now() - statSync(worktree).mtimeMs < LONGEST_START_MS) continue
    if (await isUnused(repo, worktree, list).catch(() => false)) orphans.push({ id, worktree })
  }
  return orphans
}
