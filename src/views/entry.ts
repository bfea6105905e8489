// One entry of a run's journal, for the timeline and for progress.
import type { Entry } from '../engine/run/journal.ts'
import { tellEntry } from '../engine/run/timeline.ts'
import { firstBytes, oneLine } from '../engine/text.ts'
import { safe, visible } from './safe.ts'
import type { Colour, Style } from './style.ts'

const PROSE_LINES = 8
const PROSE_BYTES = 1_000

function clip(prose: string): string {
  const start = firstBytes(prose.trim(), PROSE_BYTES).split('\n', PROSE_LINES).join('\n')
  return start === prose.trim() ? start : `${start}\n...`
}

function markOf(entry: Entry): [Colour, string] {
  if (entry.type === 'question' || entry.type === 'answer') return ['yellow', entry.type === 'answer' ? '›' : '?']
  if (entry.type !== 'step_ended') return ['dim', '·']
  if (entry.end === 'failed' || entry.end === 'error' || entry.review?.verdict === 'request_changes')
    return ['red', '✗']
  return entry.end === 'done' || entry.end === 'passed' ? ['green', '✓'] : ['yellow', '!']
}

/** An agent's own words are left out unless asked for. The output of a failed check never is. */
export function entryText(entry: Entry, { paint, wrap }: Style, withProse = false): string {
  const { headline, details, prose } = tellEntry(entry)
  const said = prose?.trim() && (withProse || (entry.type === 'step_ended' && entry.end === 'failed')) && clip(prose)
  return [
    paint(...markOf(entry)) + wrap(safe(oneLine(headline)), '  ').slice(1),
    ...(said ? [wrap(paint('dim', safe(said)), '    ')] : []),
    ...details.map((text) => wrap((entry.type === 'question' ? visible : safe)(text), '    ')),
  ].join('\n')
}
