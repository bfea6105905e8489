import type { Brief } from '../brief.ts'
import type { Finding } from '../findings/finding.ts'
import type { Question, Run } from './run.ts'
import type { Status, Summary } from './summary.ts'

type Shared =
  | 'id'
  | 'workflow'
  | 'outcome'
  | 'stage'
  | 'round'
  | 'maxRounds'
  | 'base'
  | 'tree'
  | 'delivered'
  | 'createdAt'
  | 'updatedAt'

/** A run as people and programs are shown it. Its fields are a contract. */
export interface RunDetails extends Pick<Summary, Shared> {
  task: string
  /** Whether `review` started it. */
  review: boolean
  /** The group's name. */
  group: string | null
  status: Status
  /** Why it ended as it did. For an approval, the verdict. */
  reason: string | null
  workdir: string
  change: ChangeSize
  question: QuestionDetails | null
  findings: Omit<Finding, 'panel' | 'raisedBy'>[]
  usage: Run['usage']
  /** What the run's agents last left for a successor. */
  brief: Brief | null
  forkOf: string | null
}

/** From the run's base to its latest snapshot. */
export interface ChangeSize {
  files: number
  added: number
  removed: number
  /** The ten files with the most changed lines. */
  largest: { path: string; added: number; removed: number }[]
}

export interface QuestionDetails extends Pick<Question, 'id' | 'kind' | 'text' | 'choices'> {
  /** The path of answer.yaml. */
  file: string
  /** The path of the text to approve, such as plan.md. */
  subject?: string
  /** Why the saved answer.yaml was refused. */
  refused?: string
}

export const exitCodeOf = ({ ending }: Run): number => (ending ? Number(ending.outcome !== 'approved') : 3)
