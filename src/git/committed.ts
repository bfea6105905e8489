// Whether changes have reached a branch, with few git processes however many changes there are.
import { git } from './command.ts'
import { type Commit, listCommits } from './history.ts'
import { holdsChange } from './merge.ts'
import type { Repository } from './repository.ts'

export interface Change {
  base: string
  tree: string
  begunAt: number
  /** From this time on, any commit to one of its files counts, as the file may have been touched up first. */
  anyCommitAfter: number
}

interface Touch {
  at: number
  tree: string
}

const BRANCHES = ['--ignore-missing', '--branches', 'HEAD']
const COMMITS_READ = 1_000
const MOST_MERGES = 5
const RAW = ['-r', '--raw', '--no-abbrev', '--no-renames']

export const branchTips = (repo: Repository): Promise<Commit[]> => listCommits(repo, ['--no-walk', ...BRANCHES])

/** The files, each with its new id, under every heading of git's raw output. */
function parseRaw(output: string): [heading: string, files: { path: string; oid: string }[]][] {
  return output
    .split(/^(?=\w)/m)
    .map((part) => [
      part.split('\n', 1).join(),
      [...part.matchAll(/^:\d+ \d+ \w+ (\w+) \w+\t(.*)/gm)].map(([, oid = '', path = '']) => ({ path, oid })),
    ])
}

async function committedByFile<T extends Change>(repo: Repository, changes: T[], recent: string[]): Promise<T[]> {
  const pair = ({ base, tree }: Change): string => `${base} ${tree}`
  const input = `${[...new Set(changes.map(pair))].join('\n')}\n`
  const [log, diffs] = await Promise.all([
    git(repo.root, ['diff-tree', '--stdin', '--root', '--format=%ct %T', ...RAW], { input: `${recent.join('\n')}\n` }),
    git(repo.root, ['diff-tree', '--stdin', ...RAW], { input }),
  ])
  // The last commit to each path, and of each version of it.
  const latest = new Map<string, Touch>()
  const lastTo = (key: string): Touch => latest.get(key) ?? { at: 0, tree: '' }
  for (const [heading, files] of parseRaw(log)) {
    const [seconds, tree = ''] = heading.split(' ')
    const at = Number(seconds) * 1000
    for (const key of files.flatMap(({ path, oid }) => [path, `${path}\t${oid}`])) {
      if (at > lastTo(key).at) latest.set(key, { at, tree })
    }
  }
  const filesOf = new Map(parseRaw(diffs))

  const found: T[] = []
  const maybeMerged: [change: T, tree: string][] = []
  for (const change of changes.toSorted((a, b) => b.begunAt - a.begunAt)) {
    const isSince = ({ at }: Touch): boolean => at > change.begunAt - 1000
    const unsure = filesOf
      .get(pair(change))
      ?.filter(({ path, oid }) => !isSince(lastTo(`${path}\t${oid}`)) && lastTo(path).at <= change.anyCommitAfter)
      .map(({ path }) => lastTo(path))
    if (!unsure?.every(isSince)) continue
    const [last] = unsure.sort((a, b) => b.at - a.at)
    if (last) maybeMerged.push([change, last.tree])
    else found.push(change)
  }
  // These may have been committed among other edits to the same files, which only a merge can tell.
  for (const [change, tree] of maybeMerged.slice(0, MOST_MERGES))
    if (await holdsChange(repo, tree, change.base, change.tree)) found.push(change)
  return found
}

/** The changes whose tree is a commit's, or all of whose files have been committed. */
export async function committedAmong<T extends Change>(repo: Repository, changes: T[], tips: Commit[]): Promise<T[]> {
  const earliest = changes.reduce((time, { begunAt }) => Math.min(time, begunAt), Date.now())
  const recent = await listCommits(repo, [`--max-age=${Math.floor(earliest / 1000)}`, '--boundary', ...BRANCHES])
  const trees = new Set([...tips, ...recent].map(({ tree }) => tree))
  const others = changes.filter(({ tree }) => !trees.has(tree))
  const ids = recent.slice(0, COMMITS_READ).map(({ oid }) => oid)
  const byFile = others.length > 0 && ids.length > 0 ? await committedByFile(repo, others, ids) : []
  return [...changes.filter(({ tree }) => trees.has(tree)), ...byFile]
}
