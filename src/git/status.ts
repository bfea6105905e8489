import { readable } from './changes.ts'
import { RepositoryError } from './command.ts'
import type { PrivateIndex } from './private-index.ts'

export interface Status {
  /** None before the first commit. */
  head?: string
  /** Null when detached. */
  branch: string | null
  /** Whether the index and the files are as HEAD has them. */
  clean: boolean
  /** Tracked paths whose file differs from the index. */
  edited: string[]
  untracked: string[]
}

const STATUS = ['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames', '-uall']
const EDITED = /^(?:1 .[^.](?: \S+){6}|u(?: \S+){9}) (.*)/s

export async function readStatus(index: PrivateIndex, signal?: AbortSignal): Promise<Status> {
  const lines = (await index.git([...STATUS, '--ignore-submodules=dirty'], [], signal)).split('\0').slice(0, -1)
  const all = (pattern: RegExp): string[] => lines.flatMap((line) => pattern.exec(line)?.[1] ?? [])
  const [branch = ''] = all(/^# branch\.head (.*)/s)
  return {
    head: all(/^# branch\.oid (\w+)/)[0],
    branch: branch === '(detached)' ? null : readable(branch),
    clean: lines.every((line) => line.startsWith('#')),
    edited: all(EDITED),
    untracked: all(/^\? (.*?)\/?$/s),
  }
}

const MIB = 1024 * 1024

/** A snapshot copies each untracked file into the repository, and none may be left out of what is reviewed. */
export function checkUntrackedSizes(index: PrivateIndex, paths: string[]): void {
  const refuse = (cause: string): never => {
    throw new RepositoryError(
      `${cause}, so no snapshot can be taken of ${index.repo.root}.`,
      'Add it to .gitignore or .git/info/exclude, or move it away. If it belongs to the change, `git add` it.',
    )
  }
  const byFolder = new Map<string, number>()
  let total = 0
  for (const path of paths) {
    const size = index.lstat(path)?.size ?? 0
    if (size > 100 * MIB) refuse(`The untracked file ${readable(path)} is larger than 100 MiB`)
    const [folder = ''] = path.split('/', 1)
    byFolder.set(folder, (byFolder.get(folder) ?? 0) + size)
    total += size
  }
  if (total <= 1024 * MIB) return
  const [largest] = [...byFolder].reduce((one, other) => (other[1] > one[1] ? other : one))
  refuse(`Untracked files are larger than 1 GiB together, and the largest part is ${readable(largest)}`)
}
