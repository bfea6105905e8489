import { createHash } from 'node:crypto'
import { gitBytes } from './command.ts'
import type { Repository } from './repository.ts'

/** A path that differs between two trees. The side that lacks it has no id. */
export interface ChangedEntry {
  path: string
  before?: string
  after?: string
  mode: string
}

const RAW = ['-c', 'core.quotePath=true', 'diff-tree', '-r', '-z', '--raw', '--ignore-submodules=none']
const ENTRY = /:\d+ (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g

const present = (oid = ''): string | undefined => (/[^0]/.test(oid) ? oid : undefined)

const parseEntries = (raw: Buffer): ChangedEntry[] =>
  [...raw.toString().matchAll(ENTRY)].map(([, mode = '', before, after, path = '']) => ({
    path,
    before: present(before),
    after: present(after),
    mode,
  }))

export const changedEntries = async (repo: Repository, from: string, to: string): Promise<ChangedEntry[]> =>
  parseEntries(await gitBytes(repo.root, [...RAW, from, to]))

/** Where a hunk applies and what the rest of its file holds, which a rebase changes. Binary files keep their ids. */
const PLACEMENT = /(?<=\n)(?:@@ |index (?![^\n]*\nBinary ))[^\n]*/g

/** The changed entries, and an id that the same edit has on any base. Unlike `git patch-id`, it minds white space. */
export async function identifyChange(
  repo: Repository,
  from: string,
  to: string,
): Promise<{ entries: ChangedEntry[]; patchId: string }> {
  const output = await gitBytes(repo.root, ['-c', 'core.bigFileThreshold=8m', ...RAW, '-U0', '--full-index', from, to])
  const entriesEnd = output.indexOf('\0\0') + 1
  const patch = output.toString('latin1', entriesEnd).replace(PLACEMENT, '')
  return {
    entries: parseEntries(output.subarray(0, entriesEnd)),
    patchId: createHash('sha1').update(patch, 'latin1').digest('hex'),
  }
}
