import { git } from './command.ts'
import { readObjects } from './read-objects.ts'
import type { Repository } from './repository.ts'

export interface Note {
  path: string
  text: string
}

/** `ab/cd/ef01…`: folders keep each tree small however many notes there are. */
export const fanOut = (id: string, depth: number): string =>
  id.slice(0, depth * 2).replace(/../g, '$&/') + id.slice(depth * 2)

/** The object that the file at this path of a notes tree annotates, if it is a note. */
export const annotatedBy = (path: string): string | undefined => /^[\da-f]{40,64}$/.exec(path.replaceAll('/', ''))?.[0]

// `git notes` picks a depth of its own whenever it writes.
const DEPTHS = [0, 1, 2]

/** The notes on each of these objects, and the commit that they were read from, with one process. */
export async function readNotes(
  repo: Repository,
  ref: string,
  objects: Iterable<string>,
): Promise<{ tip?: string; notes: Map<string, Note[]> }> {
  const notes = new Map([...objects].map((oid): [string, Note[]] => [oid, []]))
  const places = [...notes].flatMap(([oid, found]) => DEPTHS.map((depth) => ({ path: fanOut(oid, depth), found })))
  const [tip, ...blobs] = await readObjects(repo, [ref, ...places.map(({ path }) => `${ref}:${path}`)])
  places.forEach(({ path, found }, index) => {
    const blob = blobs[index]
    if (blob?.type === 'blob') found.push({ path, text: blob.content.toString() })
  })
  return { tip: tip?.oid, notes }
}

export interface StoredFile extends Note {
  oid: string
}

/** Every file of a commit, or of some of its folders, whose path is wanted. */
export async function readFiles(
  repo: Repository,
  commit: string,
  folders: string[],
  wanted: (path: string) => unknown = () => true,
): Promise<StoredFile[]> {
  const listing = await git(repo.root, ['ls-tree', '-r', '-z', commit, '--', ...folders])
  const files = [...listing.matchAll(/\d+ blob (\w+)\t([^\0]+)\0/g)]
    .map(([, oid = '', path = '']) => ({ oid, path }))
    .filter(({ path }) => wanted(path))
  const texts = await readTexts(
    repo,
    files.map(({ oid }) => oid),
  )
  return files.map((file, index) => ({ ...file, text: texts[index] ?? '' }))
}

/** The text of each object, or nothing for one that is missing. */
export const readTexts = async (repo: Repository, names: string[]): Promise<string[]> =>
  (await readObjects(repo, names)).map((object) => object?.content.toString() ?? '')
