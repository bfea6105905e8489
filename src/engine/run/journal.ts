// What happened in a run, as people are shown it. Entries are only ever added.
import type { Finding, Review } from '../findings/finding.ts'
import type { Usage } from '../turn.ts'
import type { Outcome, QuestionKind, Step } from './run.ts'

export type StepEnd = 'done' | 'passed' | 'failed' | 'asked' | 'unreadable' | 'error' | 'void' | 'interrupted'

export type Happening =
  | {
      type: 'step_started'
      step: string
      kind: Step['kind']
      stage?: string
      round?: number
      /** The agent's or reviewer's name, or the command. */
      who: string
      agent?: string
    }
  | {
      type: 'step_ended'
      step: string
      who: string
      end: StepEnd
      /** The reply's prose, the useful part of a failed check's output, or the error. */
      text: string
      review?: Review
      ms?: number
      usage?: Usage
      session?: string
      model?: string
    }
  | { type: 'findings'; stage: string; round: number; findings: Pick<Finding, 'id' | 'status'>[] }
  | { type: 'question'; id: string; kind: QuestionKind; text: string }
  | { type: 'answer'; id: string; answer: string; note?: string }
  | { type: 'notice'; text: string }
  | { type: 'finished'; outcome: Outcome; text: string }

/** An entry's `tree` is a snapshot, which the run keeps from `git gc`. */
export type Entry = Happening & { at: number; tree?: string }
