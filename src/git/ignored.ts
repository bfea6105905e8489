// A file such as .env is in a snapshot only while its ignore rule is missing. It is still the person's, and may be secret.

import { lstatSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { listed, under, unlisted } from './byte-paths.ts'
import { type FileChange, fileChanges, readable } from './changes.ts'
import { gitBytes, tryGit } from './command.ts'
import type { FileDiff } from './diff.ts'
import { readObjects } from './read-objects.ts'
import type { Repository } from './repository.ts'

const RULES_ENTRY = /^100\d+ blob (\w+)\t((?:.*\/)?\.gitignore)$/s

const isIgnoreFile = ({ path }: { path: string }): boolean => /(^|\/)\.gitignore$/.test(path)

async function writeRules(repo: Repository, tree: string, folder: string): Promise<void> {
  const listing = unlisted(await gitBytes(repo.root, ['ls-tree', '-r', '-z', tree]))
  const entries = listing.map((entry) => RULES_ENTRY.exec(entry)).filter((entry) => entry !== null)
  const blobs = await readObjects(
    repo,
    entries.map(([, oid = '']) => oid),
  )
  for (const [index, [, , path = '']] of entries.entries()) {
    if (path.split('/').includes('..')) continue
    mkdirSync(under(folder, dirname(path)), { recursive: true })
    writeFileSync(under(folder, path), blobs[index]?.content ?? '')
  }
}

/** The untracked paths that the tree on one side of these changes lacks, and that its rules ignore. */
export async function ignoredOn(
  repo: Repository,
  side: 'before' | 'after',
  tree: string,
  changes: FileChange[],
): Promise<string[]> {
  const lacking = changes.filter((change) => !change[side])
  if (lacking.length === 0 || !changes.some(isIgnoreFile)) return []
  const rules = mkdtempSync(join(tmpdir(), 'warpforge-rules-'))
  try {
    await writeRules(repo, tree, rules)
    const args = ['--git-dir', repo.gitDir, '--work-tree', rules, 'check-ignore', '-z', '--stdin']
    const input = listed(lacking.map(({ path }) => `./${path}`))
    return unlisted((await tryGit(rules, args, { input })).stdout).map((path) => path.slice(2))
  } finally {
    rmSync(rules, { recursive: true, force: true })
  }
}

/** The diff without the text of files that only the ignore rules brought in or took out, if unedited since a time. */
export async function withholdIgnored(
  repo: Repository,
  { from, to, files }: { from: string; to: string; files: FileDiff[] },
  since: number,
): Promise<FileDiff[]> {
  if (!files.some(({ patch }) => patch.split('\n', 1).join().includes('.gitignore'))) return files
  const changes = await fileChanges(repo, from, to)
  const [exposed, hidden] = await Promise.all([
    ignoredOn(repo, 'before', from, changes),
    ignoredOn(repo, 'after', to, changes),
  ])
  const notes = new Map([
    ...exposed.map((path) => [readable(path), 'no longer ignores it, so it would be committed'] as const),
    ...hidden.map((path) => [readable(path), 'now ignores it; it is still on disk'] as const),
  ])
  const isOld = (path: string): boolean => {
    try {
      return lstatSync(join(repo.root, path)).mtimeMs < since
    } catch {
      return false
    }
  }
  return files.map((file) => {
    const note = notes.get(file.path)
    if (!note || !isOld(file.path)) return file
    return {
      ...file,
      patch: `${file.patch.split('\n@@', 1)[0]}\n[Not quoted: this file is older than the run. Git ${note}.]`,
    }
  })
}
