import { git } from './command.ts'
import type { FileDiff } from './diff.ts'
import type { Repository } from './repository.ts'

/** The lines added and removed in each file, without the cost of a patch. */
export async function lineCounts(
  repo: Repository,
  from: string,
  to: string,
): Promise<Pick<FileDiff, 'path' | 'added' | 'removed'>[]> {
  if (from === to) return []
  const output = await git(repo.root, [
    '-c',
    'core.bigFileThreshold=8m',
    'diff-tree',
    '-r',
    '-M',
    '-z',
    '--numstat',
    from,
    to,
  ])
  return [...output.matchAll(/(\d+|-)\t(\d+|-)\t(?:\0[^\0]+\0)?([^\0]+)\0/g)].map(([, added, removed, path = '']) => ({
    path,
    added: Number(added) || 0,
    removed: Number(removed) || 0,
  }))
}
