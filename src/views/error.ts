import { safe } from './safe.ts'

const SYSTEM_HINTS: [RegExp, string][] = [
  [
    // For a ref that it cannot write, git gives no cause.
    /ENOSPC|EDQUOT|No space left|Out of diskspace|quota exceeded|couldn't write '.*\.lock'/i,
    'Free some disk space and try again. The last saved state is intact.',
  ],
  [/EROFS|EACCES|EPERM|Read-only file|Permission denied|insufficient permission/i, 'Check that you may write there.'],
]

/** What happened, then what to do about it. */
export function describeError(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error)
  const own = error instanceof Error && 'hint' in error ? String(error.hint) : undefined
  const hint = own ?? SYSTEM_HINTS.find(([cause]) => cause.test(message))?.[1] ?? 'See `warpforge --help`.'
  const trace = process.env.WARPFORGE_DEBUG && error instanceof Error ? `${error.stack}\n` : ''
  return safe(`error: ${message}\nhint: ${hint}\n${trace}`)
}
