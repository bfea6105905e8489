import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { writeObject as writeLooseObject } from 'isomorphic-git'
import { git } from './command.ts'
import type { TreeEntry } from './read-objects.ts'
import { checkInPlace, type Repository } from './repository.ts'

/** isomorphic-git writes in place, so a kill would leave an empty object that no later write repairs. */
async function writeFile(path: string, data: Uint8Array): Promise<void> {
  const temporary = join(dirname(path), `tmp_obj_${randomUUID()}`)
  // In a repository that a group shares, the others must be able to write there too.
  if (fs.mkdirSync(dirname(path), { recursive: true }))
    fs.chmodSync(dirname(path), fs.statSync(join(path, '../..')).mode)
  try {
    fs.writeFileSync(temporary, data, { mode: 0o444 })
    fs.renameSync(temporary, path)
  } catch (error) {
    fs.rmSync(temporary, { force: true })
    throw error
  }
}

const atomicFs = { promises: { ...fs.promises, writeFile } }

async function writeObject(
  repo: Repository,
  type: 'blob' | 'tree' | 'tag' | 'commit',
  object: Buffer,
): Promise<string> {
  checkInPlace(repo)
  return repo.objectFormat === 'sha1'
    ? writeLooseObject({ fs: atomicFs, gitdir: repo.commonDir, type, object, format: 'content' })
    : git(repo.root, ['hash-object', '-w', '-t', type, '--stdin'], { input: object })
}

// Records are signed by the tool, so they need no git identity and disclose none.
const signature = (): string => `Warpforge <warpforge@localhost> ${Math.floor(Date.now() / 1000)} +0000`

export const writeBlob = (repo: Repository, content: string | Uint8Array): Promise<string> =>
  writeObject(repo, 'blob', Buffer.from(content))

export function writeTree(repo: Repository, entries: Iterable<TreeEntry>): Promise<string> {
  const rows = [...entries]
    .map((entry) => ({ ...entry, key: Buffer.from(entry.type === 'tree' ? `${entry.name}/` : entry.name) }))
    .sort((a, b) => Buffer.compare(a.key, b.key))
    .flatMap(({ name, type, oid }) => [
      Buffer.from(`${type === 'tree' ? '40000' : '100644'} ${name}\0`),
      Buffer.from(oid, 'hex'),
    ])
  return writeObject(repo, 'tree', Buffer.concat(rows))
}

export function writeTreeTag(repo: Repository, tree: string, name: string, message: string): Promise<string> {
  const text = `object ${tree}\ntype tree\ntag ${name}\ntagger ${signature()}\n\n${message}\n`
  return writeObject(repo, 'tag', Buffer.from(text))
}

/** For notes refs only: Warpforge never commits code. */
export function writeCommit(repo: Repository, tree: string, parents: string[], message: string): Promise<string> {
  const who = signature()
  const header = [`tree ${tree}`, ...parents.map((oid) => `parent ${oid}`), `author ${who}`, `committer ${who}`]
  return writeObject(repo, 'commit', Buffer.from(`${header.join('\n')}\n\n${message}\n`))
}
