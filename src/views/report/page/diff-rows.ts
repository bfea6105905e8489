// A file's patch as numbered rows, with the changed words of replaced lines picked out.
import { diffWordsWithSpace, parsePatch, type StructuredPatch, type StructuredPatchHunk } from 'diff'

const LINE_LENGTH = 1000
const KINDS: Record<string, Row['kind']> = { '+': 'added', '-': 'removed', '\\': 'note' }

export interface Row {
  kind: 'same' | 'added' | 'removed' | 'note'
  before?: number
  after?: number
  text: string
  words?: { value: string; changed: boolean }[]
}

function* rowsOf({ oldStart, newStart, lines }: StructuredPatchHunk): Generator<Row> {
  let [before, after] = [oldStart, newStart]
  if (oldStart > 1) yield { kind: 'note', text: '⋯' }
  for (const line of lines) {
    const kind = KINDS[line.charAt(0)] ?? 'same'
    yield {
      kind,
      before: kind === 'same' || kind === 'removed' ? before++ : undefined,
      after: kind === 'same' || kind === 'added' ? after++ : undefined,
      text: line.length > LINE_LENGTH ? `${line.slice(1, LINE_LENGTH)} … (cut)` : line.slice(1).replace(/\r$/, ''),
    }
  }
}

/** Pairs the lines of a block that was replaced by as many lines. Lines with little in common are left whole. */
function markWords(rows: Row[]): void {
  const signs = rows.map(({ kind }) => kind.charAt(0)).join('')
  for (const { index, 1: removed = '', 2: added = '' } of signs.matchAll(/(r+)(a*)/g)) {
    if (removed.length !== added.length) continue
    for (const [offset, old] of rows.slice(index, index + removed.length).entries()) {
      const fresh = rows[index + removed.length + offset]
      const words = fresh && diffWordsWithSpace(old.text, fresh.text, { maxEditLength: 12 })
      if (!words) continue
      old.words = words.flatMap(({ value, added, removed }) => (added ? [] : { value, changed: removed }))
      fresh.words = words.flatMap(({ value, added, removed }) => (removed ? [] : { value, changed: added }))
    }
  }
}

const describeHeader = ({ isCreate, isDelete, isRename, oldFileName, oldMode, newMode }: StructuredPatch): string[] => [
  ...(isCreate ? ['new'] : isDelete ? ['deleted'] : []),
  ...(isRename ? [`was ${oldFileName?.replace(/^a\//, '')}`] : []),
  ...(oldMode && newMode && oldMode !== newMode ? [`mode ${oldMode} to ${newMode}`] : []),
]

/** At most `most` rows, and whether there are more. `notes` say what happened to the file itself. */
export function readPatch(patch: string, most: number): { notes: string[]; rows: Row[]; cut: boolean } {
  const parts = parsePatch(patch)
  const rows: Row[] = []
  for (const hunk of parts.flatMap(({ hunks }) => hunks)) {
    if (rows.length <= most) rows.push(...rowsOf({ ...hunk, lines: hunk.lines.slice(0, most + 1) }))
  }
  const cut = rows.splice(most).length > 0
  markWords(rows)
  return { notes: parts.flatMap(describeHeader), rows, cut }
}
