import stringWidth from 'string-width'
import { describeOrigin, describeTime, describeWork, SLOTS } from '../engine/brief.ts'
import type { GroupBrief, GroupReading } from '../engine/groups/model.ts'
import { firstBytes, oneLine, paragraphs } from '../engine/text.ts'
import { safe } from './safe.ts'

/** Rows as aligned columns. The last cell of a row takes the room that it needs. */
function columns(rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(safe(cell))))
  const widths: number[] = []
  for (const row of cells) {
    for (const [index, cell] of row.slice(0, -1).entries())
      widths[index] = Math.max(widths[index] ?? 0, stringWidth(cell))
  }
  const pad = (cell: string, index: number): string =>
    cell + ' '.repeat(widths[index] === undefined ? 0 : Math.max(0, widths[index] - stringWidth(cell)))
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n')
}

export interface GroupRow {
  id: string
  name: string
  status: string
  lastActivity?: number
  error?: string
}

export function describeGroupList(rows: GroupRow[]): string {
  if (rows.length === 0) return 'No open groups. Make one with `warpforge group create NAME`.'
  return columns(
    rows.map(({ id, name, status, lastActivity = 0, error }) => [
      name,
      status,
      id,
      error ?? `active ${describeTime(lastActivity)}`,
    ]),
  )
}

const indented = (text: string): string => text.replace(/^(?=.)/gm, '  ')

export function describeBriefs({ name, briefs }: GroupReading): string {
  if (briefs.length === 0) return safe(`${name} has no brief yet. Write one with \`warpforge brief edit\`.`)
  const versions = briefs.flatMap((brief) => [
    `${describeOrigin(brief)}\nRevision ${brief.revision.slice(0, 12)}. Work since: ${describeWork(brief.since) || 'none'}.`,
    ...SLOTS.map(([slot, title]) => brief[slot] && `${title}\n${indented(brief[slot])}`),
  ])
  const several = `${briefs.length} versions were written without sight of each other. The next write replaces them all.`
  return safe(paragraphs(briefs.length > 1 && several, ...versions))
}

export function describeGroup(group: GroupReading): string {
  const { name, status, home, lastActivity, members } = group
  const runs = members.map(({ repository, branch, run, status, title }) => [
    repository,
    branch ?? '-',
    run,
    status,
    title,
  ])
  return paragraphs(
    safe(`${name} (${status})\nHome: ${home ?? 'this repository'}\nLast activity: ${describeTime(lastActivity)}`),
    describeBriefs(group),
    members.length > 0 ? `Runs, as they last reported\n${indented(columns(runs))}` : 'No runs yet.',
  )
}

export function describeBriefLog(revisions: GroupBrief[], heads: string[]): string {
  const current = new Set(heads)
  const rows = revisions.map(({ revision, writtenAt, author, repository, goal }) => [
    `${current.has(revision) ? '*' : '-'} ${revision.slice(0, 12)}`,
    describeTime(writtenAt),
    author,
    repository ?? '',
    firstBytes(goal, 120),
  ])
  return columns(rows) || 'No brief has been written yet.'
}
