import { readdirSync, readFileSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { Refusal } from '../engine/refusal.ts'
import { parseTree, readObjects } from '../git/read-objects.ts'
import type { Repository } from '../git/repository.ts'

/** Text files by relative path. */
export interface Files {
  /** The path as messages show it. */
  nameOf(path: string): string
  /** Undefined if it is not there. One that is there and cannot be read is a Refusal. */
  read(path: string): Promise<string | undefined>
  /** The names in a folder, apart from its subfolders. A missing folder has none. */
  list(folder: string): Promise<string[]>
}

/** A repository's files, as they are now or as they were in a commit. */
export interface ProjectFiles extends Files {
  repo: Repository
}

/** Only the first that exists is read, and a new one takes the first place. */
export const WORKSPACE_FILES = ['.warpforge/workspace.yaml', '.warpforge.yaml', '.wf.yaml', '.workspace.yaml'] as const

const MAX_BYTES = 1024 * 1024
const ABSENT = /^(ENOENT|ENOTDIR)$/

/** Whatever stops a read is reported with the file's name. */
function attempt<Result>(name: string, read: () => Result): Result | undefined {
  try {
    return read()
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException
    if (ABSENT.test(code)) return undefined
    throw new Refusal(`${name}:1:1: It cannot be read. ${message}.`, `Make ${name} readable, as UTF-8 text.`)
  }
}

function decode(isFile: boolean, size: number, bytes: () => Uint8Array): string {
  if (!isFile) throw new Error('It is not a regular file')
  if (size > MAX_BYTES) throw new Error('It is larger than 1 MiB')
  return new TextDecoder('utf-8', { fatal: true }).decode(bytes())
}

/** A file that a person has saved: exactly its text, or a Refusal. */
export const readSaved = (path: string, name = basename(path)): string | undefined =>
  attempt(name, () => {
    const stats = statSync(path)
    return decode(stats.isFile(), stats.size, () => readFileSync(path))
  })

export function folderFiles(root: string, nameOf = (path: string) => join(root, path)): Files {
  return {
    nameOf,
    read: async (path) => readSaved(join(root, path), nameOf(path)),
    list: async (folder) =>
      (attempt(nameOf(folder), () => readdirSync(join(root, folder), { withFileTypes: true })) ?? [])
        .filter((entry) => !entry.isDirectory())
        .map(({ name }) => name),
  }
}

export const workingFiles = (repo: Repository): ProjectFiles => ({ repo, ...folderFiles(repo.root, (path) => path) })

/** The files of a tree or commit, named by its id. */
export async function filesAt(repo: Repository, tree: string): Promise<ProjectFiles> {
  const find = async (path: string) => (await readObjects(repo, [`${tree}:${path}`]))[0]
  const nameOf = (path: string): string => `${tree.slice(0, 8)}:${path}`
  return {
    repo,
    nameOf,
    async read(path) {
      const found = await find(path)
      return (
        found && attempt(nameOf(path), () => decode(found.type === 'blob', found.content.length, () => found.content))
      )
    },
    async list(folder) {
      const found = await find(folder)
      return found?.type === 'tree' ? parseTree(found).flatMap(({ type, name }) => (type === 'blob' ? [name] : [])) : []
    },
  }
}
