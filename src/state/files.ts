import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** Readers and watchers see the old text or the new, never a part. */
export function replaceFile(path: string, text: string): void {
  const temporary = `${path}.${process.pid}.tmp`
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(temporary, text)
  renameSync(temporary, path)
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
  if (!existsSync(join(parent, '.gitignore'))) writeFileSync(join(parent, '.gitignore'), '*\n')
  return join(parent, name)
}
