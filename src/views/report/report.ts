// What a report says of a run, in whichever format.
import { SEVERITIES } from '../../engine/findings/finding.ts'
import type { RunDetails } from '../../engine/run/details.ts'
import type { Entry } from '../../engine/run/journal.ts'
import type { Run } from '../../engine/run/run.ts'
import { type StepRecord, stepRecords } from '../../engine/run/step-records.ts'
import { titleOf } from '../../engine/run/verdict-of.ts'
import { count, firstBytes } from '../../engine/text.ts'
import { safe } from '../safe.ts'
import { type Standing, standingOf } from './standing.ts'

export interface ChangedFile {
  path: string
  added: number
  removed: number
  binary: boolean
  patch: string
}

export interface Excerpt {
  start: string
  /** How many bytes are left out between the start and the end. */
  skipped: number
  end: string
}

export interface Report {
  run: RunDetails
  title: string
  standing: Standing
  /** Those that matter most come first, so that a cut takes the others. */
  findings: RunDetails['findings']
  journal: Entry[]
  steps: StepRecord[]
  files: ChangedFile[]
  /** By step. Absent in a report that is to hold no transcript and no command's output. */
  transcripts?: Map<string, Excerpt>
}

export type ReportedFinding = Report['findings'][number]

const STATUSES: ReportedFinding['status'][] = ['open', 'disputed', 'waived', 'advisory', 'fixed']

const weight = (finding: ReportedFinding): number =>
  STATUSES.indexOf(finding.status) * SEVERITIES.length + SEVERITIES.indexOf(finding.severity)

export function reportOf(run: Run, details: RunDetails, journal: Entry[], files: ChangedFile[]): Report {
  const steps = stepRecords(journal)
  const findings = details.findings.toSorted((a, b) => weight(a) - weight(b))
  const standing = standingOf(run, details, steps)
  return { run: details, title: safe(titleOf(run)), standing, findings, journal, steps, files }
}

export const amount = (value: number): string => value.toLocaleString('en-US')

/** Text from outside, without escape sequences, and marked where it is cut. */
export function clip(text: string, bytes: number): string {
  const kept = firstBytes(text, bytes)
  return safe(kept) + (kept.length < text.length ? ' … (cut)' : '')
}

export function describeChange(files: ChangedFile[]): string {
  const sum = (key: 'added' | 'removed'): string => amount(files.reduce((total, file) => total + file[key], 0))
  return `${count(files.length, 'file')}, +${sum('added')} −${sum('removed')}`
}
