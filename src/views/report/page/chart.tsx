/** @jsxImportSource hono/jsx */
import prettyMs from 'pretty-ms'
import { clip, type Report } from '../report.ts'
import { resultOf } from '../rounds.ts'
import { Section } from './parts.tsx'
import { spansOf } from './spans.ts'

export function Chart({ journal }: Report) {
  const { spans, waits, length } = spansOf(journal)
  if (spans.length === 0) return null
  const percent = (ms: number): number => (100 * ms) / (length || 1)
  const waited = waits.reduce((sum, { ms }) => sum + ms, 0)
  return (
    <Section id="time" title="Time" note={waited ? `dashes mark ${prettyMs(waited)} of waiting, left out` : undefined}>
      <div class="card chart">
        {[...new Set(spans.map(({ who }) => who))].map((lane) => (
          <>
            <span title={clip(lane, 500)}>{clip(lane, 100)}</span>
            <svg aria-label={`Turns of ${clip(lane, 100)}`}>
              {waits.map(({ at }) => (
                <line x1={`${percent(at).toFixed(2)}%`} x2={`${percent(at).toFixed(2)}%`} y2="100%" />
              ))}
              {spans
                .filter(({ who }) => who === lane)
                .map((span) => (
                  <a href={`#step-${span.step}`} class={resultOf(span).tone}>
                    <title>{`${span.step}: ${resultOf(span).word}, ${prettyMs(span.to - span.from)}`}</title>
                    <rect
                      x={`${percent(span.from).toFixed(2)}%`}
                      width={`${Math.max(0.3, percent(span.to - span.from)).toFixed(2)}%`}
                      y="5"
                      height="18"
                      rx="3"
                    />
                  </a>
                ))}
            </svg>
          </>
        ))}
        <div class="axis">
          {[0, 0.5, 1].map((part) => (
            <span>{part ? prettyMs(Math.round(length * part)) : 0}</span>
          ))}
        </div>
        <div class="legend">
          <span class="plain">work</span>
          <span class="good">passed</span>
          <span class="bad">failed or requests changes</span>
          <span class="warn">no result</span>
        </div>
      </div>
    </Section>
  )
}
