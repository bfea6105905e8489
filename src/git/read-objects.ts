import { gitBytes } from './command.ts'
import type { Repository } from './repository.ts'

export interface GitObject {
  oid: string
  type: string
  content: Buffer
}

export interface TreeEntry {
  name: string
  type: 'blob' | 'tree'
  oid: string
}

/** Reads any number of objects (by id, ref or `tree:path`) with one process. A missing one is undefined. */
export async function readObjects(repo: Repository, names: string[]): Promise<(GitObject | undefined)[]> {
  if (names.length === 0) return []
  const output = await gitBytes(repo.root, ['cat-file', '--batch', '--buffer'], { input: `${names.join('\n')}\n` })
  let offset = 0
  return names.map(() => {
    const start = output.indexOf('\n', offset) + 1
    const [, oid, type, size] = /^(\w+) (\w+) (\d+)\n$/.exec(output.toString('utf8', offset, start)) ?? []
    offset = oid ? start + Number(size) + 1 : start
    return oid && type ? { oid, type, content: output.subarray(start, offset - 1) } : undefined
  })
}

export function parseTree({ oid, content }: GitObject): TreeEntry[] {
  const entries: TreeEntry[] = []
  for (let start = 0; start < content.length; ) {
    const nameEnd = content.indexOf(0, start)
    const modeEnd = content.indexOf(' ', start)
    const end = nameEnd + 1 + oid.length / 2
    entries.push({
      name: content.toString('utf8', modeEnd + 1, nameEnd),
      type: content.toString('utf8', start, modeEnd) === '40000' ? 'tree' : 'blob',
      oid: content.toString('hex', nameEnd + 1, end),
    })
    start = end
  }
  return entries
}
