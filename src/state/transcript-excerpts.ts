import { closeSync, openSync, readSync, statSync } from 'node:fs'
import type { Run } from '../engine/run/run.ts'
import type { Repository } from '../git/repository.ts'
import { transcriptPath } from './places.ts'

const STEP_BYTES = 256 * 1024
const RUN_BYTES = 4 * 1024 * 1024

function readPart(path: string, start: number, length: number): string {
  const [file, bytes] = [openSync(path, 'r'), Buffer.alloc(length)]
  try {
    return bytes.toString('utf8', 0, readSync(file, bytes, 0, length, start))
  } finally {
    closeSync(file)
  }
}

/** The transcripts that are still there, by step. Of a long one, only the start and the end are read. */
export function readExcerpts(repo: Repository, run: Run, steps: { id: string }[]) {
  const half = Math.floor(Math.min(STEP_BYTES, RUN_BYTES / steps.length) / 2)
  return new Map(
    steps.flatMap(({ id }) => {
      const path = transcriptPath(repo, run, id)
      const size = statSync(path, { throwIfNoEntry: false })?.size
      if (!size) return []
      const skipped = Math.max(0, size - 2 * half)
      const [start, end] = skipped
        ? [readPart(path, 0, half), readPart(path, size - half, half)]
        : [readPart(path, 0, size), '']
      return [[id, { start, skipped, end }] as const]
    }),
  )
}
