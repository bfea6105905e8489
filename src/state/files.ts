import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** Readers and watchers see the old text or the new, never a part. */
export function replaceFile(path: string, text: string): void {
  const temporary = `${path}.${process.pid}.tmp`
  mkdirSync(dirname(path), { recursive: true })
  try {
    writeFileSync(temporary, text)
    renameSync(temporary, path)
  } catch (error) {
    rmSync(temporary, { force: true })
    throw error
  }
}

export function readIfPresent(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path))
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined
    throw error
  }
}

/** Makes `.warpforge/<kind>/<name>` in a checkout, inside a folder that git ignores. */
export function ensureIgnoredFolder(root: string, kind: 'runs' | 'groups', name: string): string {
  const parent = join(root, '.warpforge', kind)
  mkdirSync(join(parent, name), { recursive: true })
  // A kill or a full disk can leave it empty.
  const ignore = join(parent, '.gitignore')
  if (!statSync(ignore, { throwIfNoEntry: false })?.size) writeFileSync(ignore, '*\n')
  return join(parent, name)
}
