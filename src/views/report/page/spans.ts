// Each turn's place on a time axis from which long waits are taken out, so that a night's wait does not flatten it.
import type { Entry } from '../../../engine/run/journal.ts'
import type { StepRecord } from '../../../engine/run/step-records.ts'

const LONG_WAIT_MS = 5000

export interface Span extends Pick<StepRecord, 'who' | 'end' | 'review'> {
  step: string
  from: number
  to: number
}

export interface Spans {
  spans: Span[]
  waits: { at: number; ms: number }[]
  length: number
}

type Period = Pick<Span, 'from' | 'to'>

/** These are the only questions that are asked in the middle of a turn. */
function permissionWaits(journal: Entry[]): Period[] {
  const answered = new Map(journal.flatMap((entry) => (entry.type === 'answer' ? [[entry.id, entry.at]] : [])))
  return journal.flatMap((entry) =>
    entry.type === 'question' && entry.kind === 'permission'
      ? { from: entry.at, to: answered.get(entry.id) ?? entry.at }
      : [],
  )
}

function without(turn: Span, wait: Period): Span[] {
  if (wait.to - wait.from <= LONG_WAIT_MS || wait.to <= turn.from || wait.from >= turn.to) return [turn]
  return [
    { ...turn, to: wait.from },
    { ...turn, from: wait.to },
  ].filter(({ from, to }) => from < to)
}

function turnsOf(journal: Entry[]): Span[] {
  const turns: Span[] = []
  const latest = new Map<string, Span>()
  for (const entry of journal) {
    if (entry.type === 'step_started') {
      const turn = { step: entry.step, who: entry.who, from: entry.at, to: entry.at }
      turns.push(turn)
      latest.set(entry.step, turn)
    }
    const turn = entry.type === 'step_ended' && latest.get(entry.step)
    if (!turn) continue
    // A turn that was killed is only closed when the run is resumed, so nobody knows how long it took.
    const to = entry.end === 'interrupted' ? turn.from : Math.max(turn.from, entry.at)
    Object.assign(turn, { end: entry.end, review: entry.review, to })
  }
  return permissionWaits(journal)
    .reduce((pieces, wait) => pieces.flatMap((piece) => without(piece, wait)), turns)
    .sort((a, b) => a.from - b.from)
}

export function spansOf(journal: Entry[]): Spans {
  const turns = turnsOf(journal)
  const waits: Spans['waits'] = []
  let offset = turns[0]?.from ?? 0
  let length = 0
  const spans = turns.map((turn) => {
    const idle = turn.from - offset - length
    if (idle > LONG_WAIT_MS) {
      waits.push({ at: length, ms: idle })
      offset += idle
    }
    length = Math.max(length, turn.to - offset)
    return { ...turn, from: turn.from - offset, to: turn.to - offset }
  })
  return { spans, waits, length }
}
