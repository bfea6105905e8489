export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const
export type Severity = (typeof SEVERITIES)[number]

/** A finding as one reviewer gave it. */
export interface Report {
  /** The ledger's id, when the reviewer repeats an earlier finding. */
  id?: string
  severity: Severity
  file?: string
  line?: number
  description: string
  snippet?: string
}

export interface Review {
  verdict: 'approve' | 'request_changes'
  reports: Report[]
}

/** A fixer's answer to one finding. */
export interface Response {
  id: string
  disputed: boolean
  reason: string
}

export interface Finding extends Report {
  id: string
  status: 'open' | 'fixed' | 'disputed' | 'waived' | 'advisory'
  /** The review check that it belongs to, and the seats there that hold it to be blocking. */
  panel: string
  raisedBy: string[]
  /** Everyone who reported it, by name. */
  reviewers: string[]
  round: number
  /** What other reviewers wrote of it, where their words differ. */
  alsoSaid: string[]
  response?: string
  waiver?: string
}

export const isBlocking = ({ status }: Finding): boolean => status === 'open' || status === 'disputed'

export const isWorse = (a: Severity, b: Severity): boolean => SEVERITIES.indexOf(a) < SEVERITIES.indexOf(b)

/** Medium findings block unless they come with an approval. */
export const blocks = ({ severity }: Report, { verdict }: Review): boolean =>
  isWorse(severity, verdict === 'approve' ? 'medium' : 'low')

export const placeOf = ({ file, line }: Report): string => (file ? `${file}${line ? `:${line}` : ''}` : '')

export const describeReport = (report: Report): string =>
  [report.id, `[${report.severity}]`, placeOf(report), report.description].filter(Boolean).join(' ')
