import { git, gitBytes } from './command.ts'
import type { Repository } from './repository.ts'

export interface FileDiff {
  path: string
  added: number
  removed: number
  binary: boolean
  patch: string
}

// Plumbing, so that no diff driver, colour or prefix setting changes what a reviewer sees.
const DIFF = [
  '-c',
  'core.quotePath=false',
  '-c',
  'core.bigFileThreshold=8m',
  'diff-tree',
  '-r',
  '--ignore-submodules=none',
]

/** Every path that differs between two trees; a rename gives both of its names. */
export async function changedPaths(repo: Repository, from: string, to: string): Promise<string[]> {
  if (from === to) return []
  return (await git(repo.root, [...DIFF, '-z', '--name-only', from, to])).split('\0').slice(0, -1)
}

/** A patch that `git apply` takes. */
export const patchBetween = (repo: Repository, from: string, to: string): Promise<Buffer> =>
  gitBytes(repo.root, [...DIFF, '-M', '--binary', from, to])

export async function diffFiles(repo: Repository, from: string, to: string): Promise<FileDiff[]> {
  if (from === to) return []
  const output = await git(repo.root, [...DIFF, '-M', '-z', '--numstat', '--patch', from, to])
  const countsEnd = output.indexOf('\0\0') + 1
  const patches = splitPatches(output.slice(countsEnd + 1))
  const counts = output.slice(0, countsEnd).matchAll(/(\d+|-)\t(\d+|-)\t(?:\0[^\0]+\0)?([^\0]+)\0/g)
  return [...counts].map(([, added, removed, path = ''], index) => ({
    path,
    added: Number(added) || 0,
    removed: Number(removed) || 0,
    binary: added === '-',
    patch: patches[index] ?? '',
  }))
}

/** One patch per file: a file that became a link, or the reverse, comes as two under the same header. */
function splitPatches(text: string): string[] {
  const byHeader = new Map<string, string>()
  for (const patch of text.split(/\n(?=diff --git )/)) {
    const header = patch.slice(0, patch.indexOf('\n'))
    byHeader.set(header, byHeader.has(header) ? `${byHeader.get(header)}\n${patch}` : patch)
  }
  return [...byHeader.values()]
}
