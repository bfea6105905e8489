import type { Rewritten } from '../engine/run/rewritten.ts'
import { count, oneLine } from '../engine/text.ts'
import { safe } from './safe.ts'

export function rewrittenText({ id, text, files, workdir, approved, undone }: Rewritten): string {
  if (files.length === 0) return safe(text)
  return safe(
    [
      `${text} ${count(files.length, 'file')} in ${workdir}:`,
      ...files.map(({ path, change }) => `  ${change.padEnd(7)}  ${oneLine(path)}`),
      ...(approved ? ['This is the approved tree.'] : []),
      `To ${undone ? 'reverse this' : 'take the run back'}: warpforge undo ${id}`,
    ].join('\n'),
  )
}
