import { Refusal } from '../refusal.ts'
import { byteLength } from '../text.ts'

export const TASK_BYTES = 1024 * 1024

export function checkTask(text: string): string {
  if (!text.trim()) throw new Refusal('The task is empty.', 'Say what to do: warpforge run "fix the login bug"')
  if (byteLength(text) > TASK_BYTES)
    throw new Refusal(
      'The task is longer than 1 MiB.',
      'Put the material in the repository, and name its files in the task.',
    )
  if (text.includes('\0')) throw new Refusal('The task is not UTF-8 text.', 'Save it as UTF-8.')
  return text.trim()
}

const FILLER = /^(a|an|and|the|to|of|in|for|please)$/

/** The start of a run's id: a few plain words of its task, which are safe in a path, a ref and a command line. */
export function slugOf(task: string): string {
  const words =
    task
      .slice(0, 200)
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  return (
    words
      .filter((word) => !FILLER.test(word))
      .slice(0, 3)
      .map((word) => word.slice(0, 12))
      .join('-') || 'run'
  )
}
