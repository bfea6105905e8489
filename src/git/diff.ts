import { fileChanges, readable } from './changes.ts'
import { gitBytes } from './command.ts'
import type { Repository } from './repository.ts'
import { innerChanges, innerChangesAmong } from './submodules.ts'
import { asText, smallBinaries } from './text-like.ts'

export interface FileDiff {
  path: string
  added: number
  removed: number
  binary: boolean
  patch: string
}

// Plumbing, so that no diff driver, colour or prefix setting changes what a reviewer sees.
const SETTINGS = [
  'core.quotePath=false',
  'core.bigFileThreshold=8m',
  'core.attributesFile=/dev/null',
  'core.useReplaceRefs=false',
]
const CHANGES_SUBMODULE = '160000\n'

/** It runs away from the files and the index, where a `-diff` attribute could pass text off as binary. */
function diffTree(
  repo: Repository,
  options: string[],
  from: string,
  to: string,
  prefix: string,
  paths: string[] = [],
): Promise<Buffer> {
  const naming = prefix ? [`--src-prefix=a/${prefix}`, `--dst-prefix=b/${prefix}`] : ['-M']
  const args = ['diff-tree', '-r', '--ignore-submodules=none', ...naming, ...options, from, to, '--', ...paths]
  const env = { GIT_DIR: '.', GIT_WORK_TREE: '.', GIT_INDEX_FILE: 'no-index', GIT_LITERAL_PATHSPECS: '1' }
  return gitBytes(repo.gitDir, [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], { env })
}

/** Every path that differs between two trees, also inside submodules; a rename gives both of its names. */
export async function changedPaths(repo: Repository, from: string, to: string): Promise<string[]> {
  const changes = await fileChanges(repo, from, to)
  const paths = [changes.map(({ path }) => readable(path))]
  for (const inner of await innerChangesAmong(repo, changes)) {
    paths.push((await changedPaths(inner.repo, inner.from, inner.to)).map((path) => `${inner.path}/${path}`))
  }
  return paths.flat()
}

/** A patch that `git apply` takes. */
export async function patchBetween(repo: Repository, from: string, to: string, prefix = ''): Promise<Buffer> {
  const patch = await diffTree(repo, ['--binary'], from, to, prefix)
  if (!patch.includes(CHANGES_SUBMODULE)) return patch
  const inside = (await innerChanges(repo, from, to)).map((inner) =>
    patchBetween(inner.repo, inner.from, inner.to, `${prefix}${inner.path}/`),
  )
  return Buffer.concat([patch, ...(await Promise.all(inside))])
}

async function readDiff(
  repo: Repository,
  options: string[],
  trees: [from: string, to: string, prefix: string],
  paths?: string[],
): Promise<{ file: FileDiff; names: string[] }[]> {
  const output = `${await diffTree(repo, ['-z', '--numstat', '--patch', ...options], ...trees, paths)}`.replace(
    /\n$/,
    '',
  )
  const countsEnd = output.indexOf('\0\0') + 1
  const patches = splitPatches(output.slice(countsEnd + 1))
  const counts = output.slice(0, countsEnd).matchAll(/(\d+|-)\t(\d+|-)\t(?:\0([^\0]+)\0)?([^\0]+)\0/g)
  return [...counts].map(([, added, removed, oldPath, path = ''], index) => ({
    names: oldPath ? [oldPath, path] : [path],
    file: {
      path: trees[2] + path,
      added: Number(added) || 0,
      removed: Number(removed) || 0,
      binary: added === '-',
      patch: patches[index] ?? '',
    },
  }))
}

export async function diffFiles(repo: Repository, from: string, to: string, prefix = ''): Promise<FileDiff[]> {
  if (from === to) return []
  const found = await readDiff(repo, [], [from, to, prefix])
  const doubtful = (await smallBinaries(repo, found)).flatMap(({ names }) => names)
  const forced = doubtful.length > 0 ? await readDiff(repo, ['--text'], [from, to, prefix], doubtful) : []
  const texts = new Map(forced.map(({ file }) => [file.path, asText(file)]))
  const files = found.map(({ file }) => texts.get(file.path) ?? file)
  if (!files.some(({ patch }) => patch.includes(CHANGES_SUBMODULE))) return files
  const inside = (await innerChanges(repo, from, to)).map((inner) =>
    diffFiles(inner.repo, inner.from, inner.to, `${prefix}${inner.path}/`),
  )
  return [files, ...(await Promise.all(inside))].flat()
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
