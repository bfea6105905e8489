import type { Review } from '../findings/finding.ts'
import type { Usage } from '../turn.ts'
import { addUsage } from './budget.ts'
import type { Entry, StepEnd } from './journal.ts'

type Started = Extract<Entry, { type: 'step_started' }>

/** All that the journal says of one step, over its turns. */
export interface StepRecord extends Pick<Started, 'kind' | 'stage' | 'round' | 'who' | 'agent'> {
  id: string
  startedAt: number
  /** Neither is set while a turn is under way. */
  endedAt?: number
  end?: StepEnd
  usage: Usage & { ms: number }
  model?: string
  session?: string
  review?: Review
  /** The snapshot after it. */
  tree?: string
}

export function stepRecords(journal: Entry[]): StepRecord[] {
  const records = new Map<string, StepRecord>()
  for (const entry of journal) {
    if (entry.type === 'step_started') {
      const { step: id, kind, stage, round, who, agent, at } = entry
      const earlier = records.get(id) ?? { startedAt: at, usage: { ms: 0 } }
      records.set(id, { ...earlier, id, kind, stage, round, who, agent, end: undefined, endedAt: undefined })
    }
    const record = entry.type === 'step_ended' && records.get(entry.step)
    if (!record) continue
    const { end, at, model, review, session = record.session, tree = record.tree } = entry
    Object.assign(record, { end, endedAt: at, model, review, session, tree })
    addUsage(record.usage, entry.usage)
    record.usage.ms += entry.ms ?? 0
  }
  return [...records.values()]
}

/** The step that an id or a number names, or else the latest of that stage, kind or agent. */
export const findStep = (records: StepRecord[], typed: string): StepRecord | undefined =>
  records.find(({ id }) => id === typed || id.startsWith(`${typed}-`)) ??
  records.findLast(({ id }) => id.replace(/^\d+-/, '') === typed) ??
  records.findLast(({ who, agent }) => who === typed || agent === typed)

/** What stands above a step's transcript. */
export interface TranscriptHead extends StepRecord {
  file: string
  /** The command that opens the step's session in the agent's own CLI. */
  open?: string
  missing?: boolean
}

/** Transcripts are read as a stream: a step's head, then its text in any number of pieces. */
export type TranscriptPiece = TranscriptHead | { text: string }
