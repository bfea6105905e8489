// The places where `git status` does not look, and where an edit would therefore escape a snapshot.
import { existsSync, readdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { SUBMODULE } from './changes.ts'
import { tryGit } from './command.ts'
import type { PrivateIndex } from './private-index.ts'

export interface BlindSpots {
  assumedUnchanged: string[]
  skipped: string[]
  sparse: boolean
  submodules: string[]
}

const SPECIAL_ENTRY = /\0(?=[a-zS]|. 160000)(.) (\d+) \w+ \d\t([^\0]+)/g

/** By checkout, for as long as its index stays the same: a usual snapshot lists nothing. */
const known = new Map<string, { version: string; spots: BlindSpots }>()

export async function findBlindSpots(index: PrivateIndex): Promise<BlindSpots> {
  const { repo, version } = index
  const last = known.get(repo.root)
  if (last?.version === version) return last.spots
  const listing = `\0${await index.git(['ls-files', '-z', '-v', '--stage'])}`
  const entries = [...listing.matchAll(SPECIAL_ENTRY)].map(([, tag = '', mode, path = '']) => ({ tag, mode, path }))
  const pathsOf = (some: typeof entries): string[] => [...new Set(some.map(({ path }) => path))]
  const skipped = pathsOf(entries.filter(({ tag }) => /s/i.test(tag)))
  const setting = skipped.length > 0 && (await tryGit(repo.root, ['config', '--bool', 'core.sparseCheckout']))
  const spots = {
    assumedUnchanged: pathsOf(entries.filter(({ tag }) => /[hs]/.test(tag))),
    skipped,
    sparse: setting && `${setting.stdout}`.startsWith('true'),
    submodules: pathsOf(entries.filter(({ mode }) => mode === SUBMODULE)),
  }
  known.set(repo.root, { version, spots })
  return spots
}

export const isCheckout = (index: PrivateIndex, path: string): boolean =>
  existsSync(index.onDisk(`${path}/.git`)) && index.lstat(path)?.isDirectory() === true

/** A sparse checkout lacks whole folders, so most paths need no look of their own. */
function present(index: PrivateIndex, paths: string[]): string[] {
  const folders = new Set([...new Set(paths.map(dirname))].filter((folder) => existsSync(index.onDisk(folder))))
  return paths.filter((path) => folders.has(dirname(path)) && existsSync(index.onDisk(path)))
}

/** Has git look in these places too, and says whether there were any. */
export async function uncover(index: PrivateIndex, spots: BlindSpots): Promise<boolean> {
  const skipped = spots.sparse ? present(index, spots.skipped) : spots.skipped
  // Files in the folder of a submodule that is not checked out belong to no repository, so they count as new here.
  const strays = present(index, spots.submodules).filter(
    (path) => !isCheckout(index, path) && index.lstat(path)?.isDirectory() && readdirSync(index.onDisk(path)).length,
  )
  await index.update(['--no-assume-unchanged'], spots.assumedUnchanged)
  await index.update(['--no-skip-worktree'], skipped)
  await index.update(['--force-remove'], strays)
  return spots.assumedUnchanged.length + skipped.length + strays.length > 0
}
