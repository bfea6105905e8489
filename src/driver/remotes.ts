// How long a remote is waited for.
import type { Remote } from '../git/remote.ts'

const within =
  (silenceMs: number, totalMs: number) =>
  (location: string): Remote => ({
    location,
    silenceMs,
    deadline: AbortSignal.timeout(totalMs),
    endProcesses: async (mark) => (await import('../agents/family.ts')).endFamily([mark], []),
  })

/** For a sync on the way to something else. */
export const briefly = within(4_000, 10_000)

/** For a sync that the person asked for. */
export const patiently = within(8_000, 300_000)
