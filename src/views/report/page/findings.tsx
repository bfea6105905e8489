/** @jsxImportSource hono/jsx */
import { placeOf } from '../../../engine/findings/finding.ts'
import { amount, clip, type Report, type ReportedFinding } from '../report.ts'
import { resultOf, roundsOf, STATUS_TONES } from '../rounds.ts'
import { Cut, Prose, Section, Tag } from './parts.tsx'

export const MOST_FINDINGS = 500
const MOST_IDS = 12

const Remark = ({ by, text }: { by: string; text?: string }) =>
  text ? (
    <p class="remark">
      <b>{by}:</b> <Prose text={clip(text, 4000)} />
    </p>
  ) : null

/** In the list, `linked` says that the diff has it too. */
export function FindingCard({ finding, id, linked }: { finding: ReportedFinding; id: string; linked?: boolean }) {
  const { status, severity, reviewers, round } = finding
  const place = <code>{clip(placeOf(finding), 500)}</code>
  return (
    <article id={id} class={`card finding ${STATUS_TONES[status]}`}>
      <p class="facts">
        <b>{finding.id}</b> <Tag tone={STATUS_TONES[status]}>{status}</Tag> <span>{severity}</span>{' '}
        {finding.file && (linked ? <a href={`#at-${finding.id}`}>{place}</a> : place)}{' '}
        <span class="quiet">
          {reviewers.join(', ')}, round {round}
          {status === 'fixed' && finding.line ? ' (its line is from before the fix)' : ''}
        </span>
      </p>
      <p>
        <Prose text={clip(finding.description, 8000)} />
      </p>
      {finding.alsoSaid.map((text) => (
        <Remark by="Another reviewer" text={text} />
      ))}
      <Remark by="The fixer" text={finding.response} />
      <Remark by="Waived" text={finding.waiver} />
    </article>
  )
}

export function Findings({ run, findings, files }: Report) {
  const changed = new Set(files.map(({ path }) => path))
  return (
    <Section id="findings" title="Findings">
      {findings.length === 0 && <p class="quiet">None was raised.</p>}
      {findings.slice(0, MOST_FINDINGS).map((finding) => (
        <FindingCard finding={finding} id={finding.id} linked={changed.has(finding.file ?? '')} />
      ))}
      {findings.length > MOST_FINDINGS && (
        <Cut>
          {amount(findings.length - MOST_FINDINGS)} more findings. <code>warpforge show {run.id} --json</code> has all.
        </Cut>
      )}
    </Section>
  )
}

const Fate = ({ name, ids }: { name: string; ids: string[] }) =>
  ids.length > 0 ? (
    <span>
      <span class="quiet">{name}</span>
      {ids.slice(0, MOST_IDS).map((id) => [' ', <a href={`#${id}`}>{id}</a>])}
      {ids.length > MOST_IDS && ` and ${amount(ids.length - MOST_IDS)} more`}
    </span>
  ) : null

export function Rounds({ journal, steps }: Report) {
  const rounds = roundsOf(journal, steps)
  if (rounds.length === 0) return null
  const staged = new Set(rounds.map(({ stage }) => stage)).size > 1
  return (
    <Section id="rounds" title="Checks and reviews, by round">
      <ol class="card rounds">
        {rounds.map(({ stage, round, checks, raised, kept, closed }) => (
          <li>
            <b>
              Round {round} {staged && <small>{stage}</small>}
            </b>
            <div class="facts">
              {checks.map((step) => (
                <a href={`#step-${step.id}`} class={`tag ${resultOf(step).tone}`}>
                  <b>{clip(step.who, 100)}</b> {resultOf(step).word}
                </a>
              ))}
            </div>
            <div class="facts">
              <Fate name="Raised" ids={raised} />
              <Fate name="Still open" ids={kept} />
              <Fate name="Closed" ids={closed} />
            </div>
          </li>
        ))}
      </ol>
    </Section>
  )
}
