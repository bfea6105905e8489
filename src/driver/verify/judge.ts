import type { Verdict } from '../../engine/verdict.ts'
import { chainFrom, type Judgement, type Links } from '../../engine/verification.ts'
import { type Commit, listCommits } from '../../git/history.ts'
import type { Repository } from '../../git/repository.ts'
import { readVerdicts } from '../../state/verdicts.ts'

/** Where a change may start: a commit, or the empty tree before the first one. */
export interface Start {
  oid: string | null
  tree: string
}

export interface Subject {
  commit: Commit
  /** The merge base, if the change is to be judged against one. */
  base?: Commit
  /** The commits of the change, newest first; without a base, the recent history. */
  commits: Commit[]
  nothing: Start
  warnings: Set<string>
}

export const RECENT_COMMITS = 200

/** Follows verdicts from the commit's tree to their bases, and on, until one of the `starts` is reached. */
async function followVerdicts(repo: Repository, subject: Subject, starts: Set<string>): Promise<Links> {
  const { commit, base, commits, warnings } = subject
  const stored = await readVerdicts(repo, base ? commits.map(({ tree }) => tree) : [])
  const links: Links = new Map()
  for (let trees = [commit.tree]; trees.length > 0; ) {
    const unread = trees.filter((tree) => !stored.has(tree))
    if (unread.length > 0) for (const [tree, found] of await readVerdicts(repo, unread)) stored.set(tree, found)
    const verdicts: Verdict[] = []
    for (const found of trees.flatMap((tree) => stored.get(tree) ?? [])) {
      if (typeof found === 'string') warnings.add(`A verdict ${found}, and does not count.`)
      else verdicts.push(found)
    }
    trees = []
    for (const verdict of verdicts.sort((a, b) => b.at - a.at)) {
      if (verdict.base === commit.tree || links.has(verdict.base)) continue
      links.set(verdict.base, verdict)
      trees.push(verdict.base)
    }
    if (trees.some((tree) => starts.has(tree))) break
  }
  return links
}

/** The approval of a commit, if verdicts chain back from it; and how far they do reach. */
export async function findApproval(
  repo: Repository,
  subject: Subject,
): Promise<{ approval?: Judgement; links: Links }> {
  const { commit, base, commits, nothing } = subject
  const near = base ? [base] : [...commits.slice(1), nothing]
  const links = await followVerdicts(repo, subject, new Set(near.map(({ tree }) => tree)))
  const reached = ({ tree }: Start): boolean => links.has(tree)
  let start = near.find(reached)
  if (!start && !base && links.size > 0 && commits.length === RECENT_COMMITS) {
    start = (await listCommits(repo, [commit.oid])).find(reached)
  }
  const approval: Judgement | undefined = start && {
    status: 'approved',
    verdicts: chainFrom(links, start.tree),
    files: [],
    from: start.oid,
  }
  return { approval, links }
}
