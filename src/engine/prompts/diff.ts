// Fits a change into a prompt so that no file hides another.
import { byteLength, count, firstBytes } from '../text.ts'

export interface Change {
  from: string
  to: string
  files: { path: string; added: number; removed: number; binary: boolean; patch: string }[]
}

type File = Change['files'][number]

const DIFF_BYTES = 200 * 1024
const MARK_BYTES = 40
/** Below the least, a share shows little but the header. Then fewer files get a useful one. */
const SHARE_BYTES = { least: 512, useful: 2048 }
const GENERATED =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|(dist|vendor|node_modules)\/.*)$|\.(lockb?|snap|map|min\.js|min\.css|pb\.go)$|generated/i

const foldersOf = ({ path }: File): string[] => [...path.matchAll(/\/|$/g)].map(({ index }) => path.slice(0, index))

/** How many changed files share each of a file's folders: those made in bulk come in crowds. */
function crowdsOf(files: File[]): (file: File) => number {
  const counts = new Map<string, number>()
  for (const folder of files.flatMap(foldersOf)) counts.set(folder, (counts.get(folder) ?? 0) + 1)
  return (file) => foldersOf(file).reduce((sum, folder) => sum + (counts.get(folder) ?? 0), 0)
}

/** Shares a budget evenly, where a file that needs less than its share leaves the rest to the others. */
function share(files: File[], budget: number, shown: Map<File, string>): number {
  const crowd = crowdsOf(files)
  const sized = files.map((file) => ({ file, size: byteLength(file.patch) + 1, crowd: crowd(file) }))
  const tooMany = sized.reduce((sum, { size }) => sum + Math.min(size, SHARE_BYTES.least), 0) > budget
  sized.sort((a, b) => (tooMany ? a.crowd - b.crowd : 0) || a.size - b.size)
  let left = budget
  for (const [index, { file, size }] of sized.entries()) {
    const fair = tooMany ? Math.min(left, SHARE_BYTES.useful) : Math.floor(left / (sized.length - index))
    const start = size <= fair ? file.patch : firstBytes(file.patch, Math.max(0, fair - MARK_BYTES))
    const text = start === file.patch ? start : `${start}\n[shortened: the rest is left out]`
    // A share that ends inside the header would show nothing that the list of files does not.
    if (start !== file.patch && !start.includes('\n@@')) continue
    shown.set(file, text)
    left -= byteLength(text) + 1
  }
  return left
}

export function fitDiff({ from, to, files }: Change): string {
  const size = files.reduce((sum, { patch }) => sum + byteLength(patch) + 1, 0)
  if (size <= DIFF_BYTES) return files.map(({ patch }) => patch).join('\n')

  const generated = new Set(files.filter(({ path }) => GENERATED.test(path)))
  const row = (file: File): string =>
    `${JSON.stringify(file.path).slice(1, -1)} (${file.binary ? 'binary' : `+${file.added} -${file.removed}`}`
  const listBytes = files.reduce((sum, file) => sum + byteLength(row(file)) + 13, 400)
  const budget = Math.max(DIFF_BYTES - listBytes, DIFF_BYTES / 2)
  const reserve = Math.min(generated.size * 2048, budget / 10)
  const shown = new Map<File, string>()
  const left = share(
    files.filter((file) => !generated.has(file)),
    budget - reserve,
    shown,
  )
  share([...generated], Math.min(reserve + left, generated.size * 16_384), shown)
  return [
    `This diff is shortened. Read the rest in the working tree, or with: git diff ${from} ${to} -- PATH`,
    `${count(files.length, 'file')} changed:`,
    ...files.map((file) => `${row(file)}${shown.get(file) === file.patch ? '' : ', shortened'})`),
    '',
    ...files.flatMap((file) => shown.get(file) ?? []),
  ].join('\n')
}
