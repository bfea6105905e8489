import type { TranscriptPiece } from '../engine/run/step-records.ts'
import { describeUsage } from '../engine/run/timeline.ts'
import { oneLine } from '../engine/text.ts'
import { safe, visible } from './safe.ts'
import type { Style } from './style.ts'

type Pieces = AsyncIterable<TranscriptPiece>

// biome-ignore lint/suspicious/noControlCharactersInRegex: a tool's colours and line ends are only noise
const NOISE = /\x1b\[[\d;]*m|\r(?=\n)/g

export async function* transcriptText(pieces: Pieces, { paint }: Style): AsyncGenerator<string> {
  let gap = ''
  for await (const piece of pieces) {
    if ('text' in piece) {
      yield visible(piece.text.replace(NOISE, '')).replace(/^--- [a-z]+$/gm, (heading) => paint('dim', heading))
      gap = piece.text.endsWith('\n') ? '\n' : '\n\n'
      continue
    }
    const { id, who, stage, round, model, usage, end, open, missing } = piece
    const facts = [stage, round && `round ${round}`, model, end, end && describeUsage(usage)].filter(Boolean)
    const lines = [
      paint('bold', paint('cyan', safe(oneLine(`=== ${id}: ${who} (${facts.join(', ')})`)))),
      open && `Open its session: ${safe(open)}`,
      missing && 'There is no transcript: it failed to start, or its file was removed.',
    ]
    yield `${gap}${lines.filter(Boolean).join('\n')}\n`
    gap = '\n'
  }
  if (gap === '\n\n') yield '\n'
}

/** One JSON document, written piece by piece, so that no transcript is ever held whole. */
export async function* transcriptJson(run: string, pieces: Pieces): AsyncGenerator<string> {
  yield `{"run":${JSON.stringify(run)},"steps":[`
  let opened = false
  for await (const piece of pieces) {
    if ('text' in piece) yield JSON.stringify(piece.text).slice(1, -1)
    else yield `${opened ? '"},' : ''}\n${JSON.stringify(piece).slice(0, -1)},"transcript":"`
    opened = true
  }
  yield `${opened ? '"}' : ''}\n]}\n`
}
