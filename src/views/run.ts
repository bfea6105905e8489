import { describeBrief } from '../engine/brief.ts'
import { describeReport } from '../engine/findings/finding.ts'
import type { ChangeSize, RunDetails } from '../engine/run/details.ts'
import type { Entry } from '../engine/run/journal.ts'
import { describeUsage } from '../engine/run/timeline.ts'
import { count, firstBytes, oneLine, paragraphs } from '../engine/text.ts'
import { groundsIn } from '../engine/verdict.ts'
import { entryText } from './entry.ts'
import { howToAnswer, questionText } from './question.ts'
import { safe } from './safe.ts'
import { PLAIN, pad, type Style } from './style.ts'

function nextCommand({ id, status, outcome, question, delivered, change, review }: RunDetails): string {
  if (question) return howToAnswer(id, question)
  if (status === 'running') return `warpforge log ${id} --follow`
  if (status !== 'finished') return `warpforge resume ${id}`
  if (review && outcome === 'no_change') return 'warpforge review --base REV'
  if (outcome !== 'approved') return `warpforge resume ${id} --note TEXT`
  if (change.files === 0) return `warpforge show ${id}`
  return delivered ? `warpforge diff ${id}\n  then commit the change` : `warpforge apply ${id}`
}

function changeText({ files, largest, ...total }: ChangeSize, style: Style): string {
  const lines = ({ added, removed }: typeof total): string =>
    `${style.paint('green', `+${added}`)} ${style.paint('red', `-${removed}`)}`
  const name = (path: string): string => safe(oneLine(path))
  const width = Math.min(60, Math.max(...largest.map(({ path }) => style.measure(name(path)))))
  return [
    `${count(files, 'file')} changed, ${lines(total)}`,
    ...largest.map((file) => `  ${pad(name(file.path), width, style)}  ${lines(file)}`),
    ...(files > largest.length ? [`  and ${files - largest.length} more`] : []),
  ].join('\n')
}

export function findingsText(findings: RunDetails['findings'], { paint, wrap }: Style): string {
  return findings
    .filter(({ status }) => status !== 'fixed')
    .map((finding) => {
      const status = paint(['open', 'disputed'].includes(finding.status) ? 'red' : 'dim', `${finding.status}:`)
      const reason = finding.status === 'disputed' ? finding.response : finding.waiver
      return wrap(`${status} ${safe(describeReport(finding) + (reason ? `\n  ${reason}` : ''))}`, '  ')
    })
    .join('\n')
}

/** What changed, where the run stands, and what to type next. */
export function standingText(run: RunDetails, style = PLAIN): string {
  const { paint, wrap } = style
  const colour = run.outcome === 'approved' ? 'green' : run.outcome ? 'red' : 'yellow'
  const state = paint('bold', paint(colour, run.outcome?.replace('_', ' ') ?? run.status))
  const standing = [
    wrap(`${run.id}: ${state}, round ${run.round} of ${run.maxRounds} (${describeUsage(run.usage)})`),
    run.reason && wrap(safe(run.outcome === 'approved' ? groundsIn(run.reason) : run.reason), '  '),
    // A verdict has its waivers in it.
    findingsText(
      run.findings.filter(({ status }) => status !== 'waived' || run.outcome !== 'approved'),
      style,
    ),
  ]
  return paragraphs(
    run.change.files > 0 ? changeText(run.change, style) : run.outcome !== null && 'No files changed.',
    standing.filter(Boolean).join('\n'),
    run.question !== null && questionText(run.question, style),
    `${paint('bold', 'Next:')} ${nextCommand(run)}`,
  )
}

/** For a run that was just left to a driver in the background. */
export const detachedText = (run: RunDetails, { paint }: Style): string =>
  `Run ${run.id} goes on in the background.\n\n${paint('bold', 'Next:')} ${nextCommand(run)}\n  or warpforge watch`

/** Each step once, under a heading for its stage and round. */
function timelineText(run: RunDetails, journal: Entry[], style: Style): string {
  const lastOfStep = new Map(journal.flatMap((entry) => ('step' in entry ? [[entry.step, entry] as const] : [])))
  const places = new Map<string, string>()
  const lines: string[] = []
  let place: string | undefined
  for (const entry of journal) {
    if (entry.type === 'finished' && entry === journal.findLast(({ type }) => type === 'finished') && run.outcome)
      continue
    if (entry.type === 'question' && entry.id === run.question?.id) continue
    if (entry.type === 'step_started') {
      places.set(entry.step, `${entry.stage ?? entry.kind}${entry.round ? `, round ${entry.round}` : ''}`)
      if (lastOfStep.get(entry.step) !== entry) continue
    }
    // Permission is asked in the middle of a step, which is told only at its end.
    const asking = entry.type === 'question' && entry.kind === 'permission' && [...places.values()].at(-1)
    const here = ('step' in entry && places.get(entry.step)) || asking || place
    if (here && here !== place) lines.push('', style.paint('bold', safe(here)))
    place = here
    lines.push(entryText(entry, style, true))
  }
  return lines.join('\n').trim()
}

export function runText(run: RunDetails, journal: Entry[], style = PLAIN): string {
  const task = style.wrap(style.paint('bold', safe(firstBytes(oneLine(run.task), 300))))
  const where = `Workflow ${run.workflow}${run.group ? `, group ${run.group}` : ''}${run.forkOf ? `, fork of ${run.forkOf}` : ''}, in ${run.workdir}`
  return paragraphs(
    `${task}\n${style.paint('dim', safe(where))}`,
    timelineText(run, journal, style),
    run.brief !== null && `${style.paint('bold', 'Brief')}\n${style.wrap(safe(describeBrief(run.brief)), '  ')}`,
    standingText(run, style),
  )
}
