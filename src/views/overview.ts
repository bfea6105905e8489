// The lines of `list` and of the board.
import { basename } from 'node:path'
import { type Overview, type OverviewRun, SECTIONS, type Section } from '../engine/run/overview.ts'
import { oneLine } from '../engine/text.ts'
import { safe } from './safe.ts'
import { type Colour, pad, type Style } from './style.ts'

export const HEADINGS: Record<Section, { title: string; colour: Colour }> = {
  needs_you: { title: 'Needs you', colour: 'yellow' },
  running: { title: 'Running', colour: 'cyan' },
  needs_review: { title: 'Needs review', colour: 'green' },
  done: { title: 'Done', colour: 'dim' },
}

const AGES = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
] as const

function age(since: number): string {
  const ms = Date.now() - since
  const unit = AGES.find(([, length]) => ms >= length)
  return unit ? `${Math.floor(ms / unit[1])}${unit[0]}` : 'now'
}

function stateOf({ status, outcome, question, stage, round, maxRounds }: OverviewRun): string {
  if (status === 'running') return `${stage} ${round}/${maxRounds}`
  return (question === 'input' ? 'question' : (question ?? outcome ?? status)).replace('_', ' ')
}

/** Writes a run's line, in columns that suit all of these runs. */
export function runLines(runs: OverviewRun[], withRepository: boolean, style: Style): (run: OverviewRun) => string {
  const { paint, fit, measure } = style
  const column = (cell: (run: OverviewRun) => string, most: number): ((run: OverviewRun) => string) => {
    const width = Math.min(
      most,
      runs.reduce((widest, run) => Math.max(widest, measure(cell(run))), 0),
    )
    return (run) => `${pad(fit(safe(cell(run)), width), width, style)}  `
  }
  const place = withRepository
    ? column(({ repository }) => oneLine(basename(repository)), Math.floor(style.width / 6))
    : () => ''
  const id = column((run) => run.id, Number.POSITIVE_INFINITY)
  const state = column(stateOf, 18)
  return (run) => {
    const failed = run.section === 'needs_review' && run.outcome !== 'approved'
    const status = paint(failed ? 'red' : HEADINGS[run.section].colour, state(run))
    return `${paint('dim', place(run))}${id(run)}${status}${paint('dim', age(run.updatedAt).padStart(3))}  ${safe(run.task)}`
  }
}

/** Headings as text, and runs as they are, each under its group. At most `most` finished runs are kept in a section. */
export function outline({ runs, unreadable }: Overview, { paint }: Style, most: number): (string | OverviewRun)[] {
  const parts = SECTIONS.map((section): (string | OverviewRun)[] => {
    const all = runs.filter((run) => run.section === section)
    if (all.length === 0) return []
    const shown = all[0]?.status === 'finished' ? all.slice(0, most) : all
    const groups = new Map<string, OverviewRun[]>([['', []]])
    for (const run of shown) {
      const label = run.group ? `${run.group}${run.archived ? ' (archived)' : ''}` : ''
      groups.get(label)?.push(run) ?? groups.set(label, [run])
    }
    const { title, colour } = HEADINGS[section]
    const more = all.length - shown.length
    return [
      paint('bold', paint(colour, `${title} (${all.length})`)),
      ...[...groups].flatMap(([label, members]) => (label ? [`  ${paint('bold', safe(label))}`, ...members] : members)),
      ...(more > 0 ? [paint('dim', `    and ${more} more, which a pipe shows: warpforge list | less`)] : []),
    ]
  })
  const errors = unreadable.map(({ id, repository, error }) => safe(`    ${id ?? repository}  ${oneLine(error)}`))
  if (errors.length > 0) parts.push([paint('bold', paint('red', `Unreadable (${errors.length})`)), ...errors])
  return parts.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1)
}

export const NO_RUNS = 'No runs yet. Start one: warpforge run "TASK"'

export function overviewText(overview: Overview, withRepository: boolean, style: Style): string {
  const rows = outline(overview, style, Number.isFinite(style.width) ? 15 : Number.POSITIVE_INFINITY)
  const line = runLines(
    rows.filter((row) => typeof row !== 'string'),
    withRepository,
    style,
  )
  return rows.map((row) => (typeof row === 'string' ? row : style.fit(`    ${line(row)}`))).join('\n') || NO_RUNS
}
