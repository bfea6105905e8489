// Runs as `list` and the board show them: what needs a person comes first.
import type { Status, Summary } from './summary.ts'

export const SECTIONS = ['needs_you', 'running', 'needs_review', 'done'] as const
export type Section = (typeof SECTIONS)[number]

export interface OverviewRun extends Omit<Summary, 'status' | 'group'> {
  status: Status
  section: Section
  /** The group's name. */
  group: string | null
  /** Whether its group is archived. */
  archived: boolean
  /** The path of a checkout. */
  repository: string
}

export interface Overview {
  runs: OverviewRun[]
  /** With no id, it is the repository that cannot be read. */
  unreadable: { id: string | null; repository: string; error: string }[]
}

export function sectionOf(status: Status, needsReview: boolean): Section {
  if (status === 'finished') return needsReview ? 'needs_review' : 'done'
  return status === 'running' ? 'running' : 'needs_you'
}

/** Several overviews as one: by section, and the latest first in each. */
export const mergeOverviews = (overviews: Overview[]): Overview => ({
  runs: overviews
    .flatMap(({ runs }) => runs)
    .sort((a, b) => SECTIONS.indexOf(a.section) - SECTIONS.indexOf(b.section) || b.createdAt - a.createdAt),
  unreadable: overviews.flatMap(({ unreadable }) => unreadable),
})

/** For programs: one array, in which a record that cannot be read is a run with an `error`. */
export const overviewAsList = ({ runs, unreadable }: Overview): object[] => [
  ...runs,
  ...unreadable.map((one) => ({ ...one, task: '', workflow: '', group: null, status: 'unreadable', outcome: null })),
]
