// Whether changes have reached a branch, with at most three git processes however many changes there are.
import { git } from './command.ts'
import { type Commit, listCommits } from './history.ts'
import type { Repository } from './repository.ts'

export interface Change {
  base: string
  tree: string
  begunAt: number
  /** From this time on, any commit to one of its files counts, as the file may have been touched up first. */
  anyCommitAfter: number
}

const BRANCHES = ['--ignore-missing', '--branches', 'HEAD']
const COMMITS_READ = 1_000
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
    git(repo.root, ['diff-tree', '--stdin', '--root', '--format=%ct', ...RAW], { input: `${recent.join('\n')}\n` }),
    git(repo.root, ['diff-tree', '--stdin', ...RAW], { input }),
  ])
  // When each path, and each version of it, was last committed.
  const latest = new Map<string, number>()
  for (const [seconds, files] of parseRaw(log)) {
    for (const key of files.flatMap(({ path, oid }) => [path, `${path}\t${oid}`])) {
      latest.set(key, Math.max(latest.get(key) ?? 0, Number(seconds) * 1000))
    }
  }
  const filesOf = new Map(parseRaw(diffs))
  return changes.filter((change) =>
    filesOf
      .get(pair(change))
      ?.every(
        ({ path, oid }) =>
          (latest.get(`${path}\t${oid}`) ?? 0) > change.begunAt - 1000 ||
          (latest.get(path) ?? 0) > change.anyCommitAfter,
      ),
  )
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
