// A finished run needs review until its change is committed, dismissed, taken back or carried on by a fork.
import { join } from 'node:path'
import { successors } from '../engine/run/summary.ts'
import { branchTips, type Change, committedAmong } from '../git/committed.ts'
import type { Repository } from '../git/repository.ts'
import { readIfPresent, replaceFile } from './files.ts'
import type { ListedRun } from './run-list.ts'

/** What history was last found to hold. A commit stays made; that there is none holds until a branch moves. */
interface Memo {
  tips: string
  committed: Record<string, boolean>
}

const memoPath = (repo: Repository): string => join(repo.commonDir, 'warpforge', 'committed.json')

function readMemo(repo: Repository): Memo {
  try {
    const { tips, committed } = JSON.parse(`${readIfPresent(memoPath(repo))}`)
    return { tips, committed: { ...committed } }
  } catch {
    return { tips: '', committed: {} }
  }
}

function writeMemo(repo: Repository, memo: Memo): void {
  try {
    replaceFile(memoPath(repo), JSON.stringify(memo))
  } catch {
    // A read-only repository is only slower to list.
  }
}

const keyOf = ({ id, tree }: ListedRun): string => `${id} ${tree.slice(0, 12)}`

/** Until a change is in the checkout, a commit to one of its files says nothing of it. */
export const asChange = (run: ListedRun): ListedRun & Change => ({
  ...run,
  begunAt: run.createdAt,
  anyCommitAfter: run.delivered ? run.updatedAt : Number.POSITIVE_INFINITY,
})

export async function needingReview(repo: Repository, runs: ListedRun[]): Promise<Set<ListedRun>> {
  const forked = successors(runs)
  const changes = runs.filter(
    ({ id, status, dismissed, undone, base, tree }) =>
      status === 'finished' && !dismissed && !undone && !forked.has(id) && base !== tree,
  )
  const { committed, tips: knownTips } = readMemo(repo)
  const open = changes.filter((run) => !committed[keyOf(run)])
  if (open.length === 0) return new Set()

  const commits = await branchTips(repo)
  const tips = commits.map(({ oid }) => oid.slice(0, 12)).join()
  const unknown = open.filter((run) => tips !== knownTips || committed[keyOf(run)] === undefined)
  if (unknown.length === 0) return new Set(open)

  for (const run of await committedAmong(repo, unknown.map(asChange), commits)) committed[keyOf(run)] = true
  writeMemo(repo, { tips, committed: Object.fromEntries(changes.map(keyOf).map((key) => [key, !!committed[key]])) })
  return new Set(open.filter((run) => !committed[keyOf(run)]))
}
