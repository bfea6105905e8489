import { areTexts, fromStoredJson, isFields, isObjectId, toStoredJson } from '../engine/stored-json.ts'
import { joinNotes, type Verdict, verdictParagraph, verdictsIn } from '../engine/verdict.ts'
import { type ChangedEntry, identifyChange } from '../git/changes.ts'
import type { Commit } from '../git/history.ts'
import { annotatedBy, fanOut, type Note, readFiles, readNotes, readTexts } from '../git/notes.ts'
import type { Repository } from '../git/repository.ts'
import { type Combine, commitNotes, type Edits, updateNotes } from '../git/write-notes.ts'
import { writeBlob } from '../git/write-objects.ts'

export const VERDICTS_REF = 'refs/notes/warpforge/verdicts'

/** What a verdict covers, by ids alone: another clone may have neither tree, and must not get the code from here. */
export interface ApprovedChange {
  run: string
  base: string
  tree: string
  /** The mode and id that each changed path ends with; empty if it was deleted. */
  files: Record<string, string>
}

export const endStates = (entries: ChangedEntry[]): Map<string, string> =>
  new Map(entries.map(({ path, mode, after }) => [path, after ? `${mode} ${after}` : '']))

/** Each change is filed, beside the notes, under its base tree and under its patch id. */
const changesFolder = (key: string): string => `changes/${fanOut(key, 2)}`

const textsOf = (notes: Note[] = []): string[] => notes.map(({ text }) => text)

/** The edits that add these texts to each object's note, where it lacks them. */
async function extendNotes(repo: Repository, notes: Map<string, Note[]>, added: Map<string, string[]>): Promise<Edits> {
  const edits: Edits = new Map()
  for (const [oid, texts] of added) {
    const present = notes.get(oid) ?? []
    const joined = joinNotes([...textsOf(present), ...texts])
    if (joined === joinNotes(textsOf(present))) continue
    for (const { path } of present) edits.set(path, undefined)
    edits.set(fanOut(oid, 2), await writeBlob(repo, joined))
  }
  return edits
}

/** Notes a verdict on its tree, beside any others there. Storing it again, even with a later time, changes nothing. */
export async function storeVerdict(repo: Repository, verdict: Verdict): Promise<void> {
  const { run, base, tree } = verdict
  const timeless = (one: Verdict): string => verdictParagraph({ ...one, at: 0 })
  const identified = identifyChange(repo, base, tree)
  await updateNotes(repo, VERDICTS_REF, async () => {
    const [{ tip, notes }, { entries, patchId }] = await Promise.all([
      readNotes(repo, VERDICTS_REF, [tree]),
      identified,
    ])
    const stored = textsOf(notes.get(tree)).flatMap(verdictsIn)
    if (stored.some((one) => typeof one !== 'string' && timeless(one) === timeless(verdict))) return true
    const edits = await extendNotes(repo, notes, new Map([[tree, [verdictParagraph(verdict)]]]))
    const change = await writeBlob(
      repo,
      toStoredJson({ run, base, tree, files: Object.fromEntries(endStates(entries)) }),
    )
    for (const key of [base, patchId]) edits.set(`${changesFolder(key)}/${change}`, change)
    return commitNotes(repo, VERDICTS_REF, tip, { edits, message: 'Record a verdict' })
  })
}

/** The verdicts on each tree, or why one cannot be read. A note that was copied from another tree counts for nothing. */
export async function readVerdicts(repo: Repository, trees: string[]): Promise<Map<string, (Verdict | string)[]>> {
  const { notes } = await readNotes(repo, VERDICTS_REF, trees)
  const on = (tree: string): (Verdict | string)[] =>
    textsOf(notes.get(tree))
      .flatMap(verdictsIn)
      .filter((one) => typeof one === 'string' || one.tree === tree)
  return new Map(trees.map((tree) => [tree, on(tree)]))
}

/** The approved changes that start from one of these trees, or have one of these patch ids. */
export async function findChanges(repo: Repository, tip: string, keys: string[]): Promise<ApprovedChange[]> {
  const files = keys.length > 0 ? await readFiles(repo, tip, keys.map(changesFolder)) : []
  return files
    .map(({ text }) =>
      fromStoredJson<ApprovedChange>(
        text,
        ({ run, base, tree, files }) => areTexts(run) && [base, tree].every(isObjectId) && isFields(files),
      ),
    )
    .filter((change) => typeof change !== 'string')
}

/** Copies the note on each commit's tree to the commit, where `git log` shows it. */
export function noteCommits(repo: Repository, commits: Commit[]): Promise<void> {
  return updateNotes(repo, VERDICTS_REF, async () => {
    const { tip, notes } = await readNotes(
      repo,
      VERDICTS_REF,
      commits.flatMap(({ oid, tree }) => [oid, tree]),
    )
    const added = new Map(commits.map(({ oid, tree }) => [oid, textsOf(notes.get(tree))]))
    const edits = await extendNotes(repo, notes, added)
    return edits.size === 0 || commitNotes(repo, VERDICTS_REF, tip, { edits, message: 'Note approved commits' })
  })
}

/** Two sets of verdicts merge into their union. */
export const combineVerdicts =
  (repo: Repository): Combine =>
  async (ours, differences) => {
    const theirs = differences.flatMap(({ path, after }) => (after ? [{ path, after, on: annotatedBy(path) }] : []))
    const noted = theirs.filter(({ on }) => on)
    const texts = await readTexts(
      repo,
      noted.map(({ after }) => after),
    )
    const added = new Map<string, string[]>()
    for (const [index, { on = '' }] of noted.entries()) added.set(on, [...(added.get(on) ?? []), texts[index] ?? ''])
    const edits = await extendNotes(repo, (await readNotes(repo, ours, added.keys())).notes, added)
    for (const { path, after, on } of theirs) if (!on) edits.set(path, after)
    return { edits, message: 'Merge verdicts' }
  }
