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
const ENTRY = /:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g

export const SUBMODULE = '160000'

export interface Version {
  mode: string
  oid: string
}

/** The same with both modes, and with the path as its bytes, one to a character: a file's name need not be UTF-8. */
export interface FileChange {
  path: string
  before?: Version
  after?: Version
}

export const readable = (path: string): string => Buffer.from(path, 'latin1').toString()

const version = (mode = '', oid = ''): Version | undefined => (/[^0]/.test(oid) ? { mode, oid } : undefined)

const parseChanges = (raw: Buffer): FileChange[] =>
  [...raw.toString('latin1').matchAll(ENTRY)].map(([, oldMode, newMode, oldOid, newOid, path = '']) => ({
    path,
    before: version(oldMode, oldOid),
    after: version(newMode, newOid),
  }))

const asEntry = ({ path, before, after }: FileChange): ChangedEntry => ({
  path: readable(path),
  before: before?.oid,
  after: after?.oid,
  mode: after?.mode ?? '000000',
})

export const fileChanges = async (repo: Repository, from: string, to: string): Promise<FileChange[]> =>
  from === to ? [] : parseChanges(await gitBytes(repo.root, [...RAW, from, to]))

export const changedEntries = async (repo: Repository, from: string, to: string): Promise<ChangedEntry[]> =>
  (await fileChanges(repo, from, to)).map(asEntry)

export const changedSubmodules = async (repo: Repository, from: string, to: string): Promise<string[]> =>
  (await fileChanges(repo, from, to))
    .filter(({ before, after }) => before?.mode === SUBMODULE || after?.mode === SUBMODULE)
    .map(({ path }) => readable(path))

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
    entries: parseChanges(output.subarray(0, entriesEnd)).map(asEntry),
    patchId: createHash('sha1').update(patch, 'latin1').digest('hex'),
  }
}
