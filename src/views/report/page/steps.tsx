/** @jsxImportSource hono/jsx */
// Each step with what it said and its transcript, among the questions and answers.
import type { Entry } from '../../../engine/run/journal.ts'
import type { StepRecord } from '../../../engine/run/step-records.ts'
import { describeUsage, tellEntry } from '../../../engine/run/timeline.ts'
import { safe } from '../../safe.ts'
import { amount, clip, type Excerpt, type Report } from '../report.ts'
import { resultOf } from '../rounds.ts'
import { Cut, Prose, Section, Tag } from './parts.tsx'

const REPLY_BYTES = 4000

const Transcript = ({ start, skipped, end, command }: Excerpt & { command: string }) => (
  <>
    <h3>Transcript</h3>
    <pre>{safe(start)}</pre>
    {skipped > 0 && (
      <>
        <Cut>
          {amount(skipped)} bytes. <code>{command}</code> has all.
        </Cut>
        <pre>{safe(end)}</pre>
      </>
    )}
  </>
)

function Step({ step, said, report: { run, transcripts } }: { step: StepRecord; said?: string; report: Report }) {
  const { tone, word } = resultOf(step)
  const excerpt = transcripts?.get(step.id)
  const summary = (
    <>
      <code>{step.id}</code> <span>{clip(step.who, 200)}</span> <Tag tone={tone}>{word}</Tag>
      <span class="counts quiet">{[step.model, describeUsage(step.usage)].filter(Boolean).join(', ')}</span>
    </>
  )
  const id = `step-${step.id}`
  if (!transcripts) {
    return (
      <div id={id} class="event facts">
        {summary}
      </div>
    )
  }
  // A link to something inside a closed <details> opens it.
  return (
    <details>
      <summary>{summary}</summary>
      <div id={id} class="said">
        {said && !(excerpt && step.kind === 'command') && <Prose text={clip(said, REPLY_BYTES)} />}
        {excerpt ? (
          <Transcript {...excerpt} command={`warpforge log ${run.id} ${step.id}`} />
        ) : (
          <p class="quiet">There is no transcript of this step in the run's folder.</p>
        )}
      </div>
    </details>
  )
}

function Event({ entry, inFull }: { entry: Entry; inFull: boolean }) {
  const { headline, details } = tellEntry(entry)
  return (
    <div class="event quiet">
      <Prose text={clip([headline, ...(inFull ? details : [])].join('\n'), REPLY_BYTES)} />
    </div>
  )
}

export function Steps(report: Report) {
  const { journal, steps, transcripts } = report
  const said = new Map(journal.flatMap((entry) => (entry.type === 'step_ended' ? [[entry.step, entry.text]] : [])))
  const unlisted = new Map(steps.map((step) => [step.id, step]))
  const item = (entry: Entry) => {
    // Questions quote errors and commands, which are as private as transcripts.
    if (['question', 'answer', 'notice'].includes(entry.type)) return <Event entry={entry} inFull={!!transcripts} />
    const step = entry.type === 'step_started' && unlisted.get(entry.step)
    return step && unlisted.delete(step.id) && <Step step={step} said={said.get(step.id)} report={report} />
  }
  return (
    <Section id="steps" title="Steps" note={transcripts ? 'transcripts may hold secrets' : 'transcripts are left out'}>
      {steps.length > 0 ? <div class="card steps">{journal.map(item)}</div> : <p class="quiet">None has started.</p>}
    </Section>
  )
}
