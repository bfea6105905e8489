// What a successor is told. Testimony and facts are kept apart, so that neither is taken for the other.
import { type Brief, describeBrief, describeWork, type WorkSince } from '../brief.ts'
import { describeReport, type Finding, isBlocking } from '../findings/finding.ts'
import { quote } from '../prompts/template.ts'
import { firstBytes, oneLine, paragraphs } from '../text.ts'

export const MOST_COMMITS = 20
const MOST_FILES = 50

export type ReadBrief = Brief & { since: WorkSince }

export interface Handover {
  brief?: ReadBrief
  branch: string | null
  /** The commit that the work began at. */
  base: string | null
  subjects: string[]
  uncommitted: string[]
  findings: Finding[]
}

const list = (title: string, items: string[]): string =>
  [`${title}:${items.length > 0 ? '' : ' none'}`, ...items.map((item) => `- ${item}`)].join('\n')

function describeFacts({ brief, branch, base, subjects, uncommitted, findings }: Handover): string {
  const more = uncommitted.length - MOST_FILES
  return [
    `Branch: ${branch ?? 'none (detached HEAD)'}`,
    `Base: ${base ?? 'none (no commit yet)'}`,
    list(
      'Recent commits',
      subjects.map((subject) => firstBytes(oneLine(subject), 200)),
    ),
    list('Uncommitted files', [...uncommitted.slice(0, MOST_FILES), ...(more > 0 ? [`and ${more} more`] : [])]),
    ...(brief ? [`Work since the brief was written: ${describeWork(brief.since) || 'none'}`] : []),
    list(
      'Open review items',
      findings.filter(isBlocking).map((finding) => describeReport(finding)),
    ),
  ].join('\n')
}

export const describeHandover = (handover: Handover): string =>
  paragraphs(
    'You take over existing work, without the conversation that led to it.',
    handover.brief ? quote('brief', describeBrief(handover.brief)) : 'No brief exists for this work.',
    `These facts were read from git and from the run's record just now:\n${quote('facts', describeFacts(handover))}`,
    'Check the working tree against all of this before you take the next step.',
  )

/** Why a brief may mislead. It blocks nothing. */
export function staleness(owner: string, brief: ReadBrief | undefined): string[] {
  if (!brief) return [`There is no brief of ${owner} yet.`]
  const work = describeWork(brief.since)
  return work ? [`The brief of ${owner} may be out of date. Since it was written: ${work}.`] : []
}
