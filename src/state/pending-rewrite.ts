// What an `apply` or `undo` has set out to do to a checkout. It is here from before the first file changes until the
// command has its answer, so a command that finds it knows that the last one was killed.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Marks, Run } from '../engine/run/run.ts'
import type { Repository } from '../git/repository.ts'
import { readIfPresent, replaceFile } from './files.ts'

export interface Rewrite {
  /** The command with its options, to tell a second try from another wish. */
  command: string
  /** The working tree before and after. */
  before: string
  after: string
  marks: Pick<Marks, 'applied' | 'undone'>
  /** What is done, as a sentence. */
  text: string
}

const pathOf = ({ gitDir }: Repository, { id }: Run): string => join(gitDir, 'warpforge', 'rewrites', `${id}.json`)

export const savePending = (checkout: Repository, run: Run, rewrite: Rewrite): void =>
  replaceFile(pathOf(checkout, run), JSON.stringify({ format: 1, runTree: run.tree, ...rewrite }))

/** Nothing, if the run has worked on since. */
export function readPending(checkout: Repository, run: Run): Rewrite | undefined {
  const { format, runTree, ...rewrite } = JSON.parse(readIfPresent(pathOf(checkout, run)) ?? '{}')
  return format === 1 && runTree === run.tree ? rewrite : undefined
}

export const clearPending = (checkout: Repository, run: Run): void => rmSync(pathOf(checkout, run), { force: true })
