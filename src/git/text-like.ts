// One NUL in a string, or a line in .git/info/attributes, makes git call a source file binary and show none of it.
import { git } from './command.ts'
import type { FileDiff } from './diff.ts'
import type { Repository } from './repository.ts'

const MOST_FILES = 100
const MOST_BYTES = 512 * 1024

/** The binary files that are cheap enough to look at again as text. */
export async function smallBinaries<T extends { file: FileDiff }>(repo: Repository, all: T[]): Promise<T[]> {
  const binaries = all.filter(({ file }) => file.binary).slice(0, MOST_FILES)
  if (binaries.length === 0) return []
  const ids = binaries.flatMap(({ file }) => /^index (\w+)\.\.(\w+)/m.exec(file.patch)?.slice(1) ?? ['0', '0'])
  const listing = await git(repo.root, ['cat-file', '--batch-check=%(objectsize)'], { input: `${ids.join('\n')}\n` })
  const large = listing.split('\n').map((size) => Number(size) > MOST_BYTES)
  return binaries.filter((_, index) => !large[2 * index] && !large[2 * index + 1])
}

/** A patch that git was forced to print, if it has lines of an ordinary length and hardly a control character. */
export function asText(file: FileDiff): FileDiff | undefined {
  const lines = file.patch.slice(file.patch.indexOf('\n@@') + 1).replace(/^[@\\].*\n?/gm, '')
  const times = (pattern: RegExp): number => lines.match(pattern)?.length ?? 0
  const odd = times(/[^\P{Cc}\t\r\n]|\ufffd/gu)
  if (!file.patch.includes('\n@@') || odd * 50 > lines.length || times(/^/gm) * 200 < lines.length) return undefined
  return {
    ...file,
    added: times(/^\+/gm),
    removed: times(/^-/gm),
    binary: false,
    patch: file.patch.replaceAll('\0', '␀'),
  }
}
