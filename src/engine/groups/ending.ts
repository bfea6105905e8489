// What a run that has ended leaves in its group's brief: one line under Approach. No word of anyone else's is changed.
import { type Brief, type BriefSlots, checkBrief, type Origin, SLOTS } from '../brief.ts'
import { Refusal } from '../refusal.ts'
import type { Run } from '../run/run.ts'
import { titleOf } from '../run/verdict-of.ts'
import { firstBytes, oneLine, paragraphs } from '../text.ts'
import type { GroupBrief } from './model.ts'

const LINE = /^- \[Run ([a-z\d-]+) in .* ended: \w+\]/
const GIST_BYTES = 200

export interface Amendment extends Pick<Brief, 'amends'> {
  slots: BriefSlots
  parents: string[]
}

function gist(text: string): string {
  const line = oneLine(text.slice(0, 4 * GIST_BYTES).replace(/\p{Cc}/gu, ' '))
  const kept = firstBytes(line, GIST_BYTES)
  return kept === line ? line : `${kept}…`
}

/** The run's line in full, and at its shortest. */
function linesOf(run: Run, repository: string): string[] {
  const { brief, spec, stages } = run
  const label = `- [Run ${run.id} in ${gist(repository)} ended: ${run.ending?.outcome}]`
  const said = spec.workflow.stages.findLast(({ id, edits }) => edits && stages[id]?.output)
  const parts = {
    Task: spec.task,
    Done: brief?.approach ?? (said && stages[said.id]?.output),
    Decided: brief?.decisions,
    Next: brief?.nextStep,
  }
  const told = Object.entries(parts).flatMap(([title, text]) => (text ? `${title}: ${gist(text)}` : []))
  return [`${label} ${told.join(' | ')}`, label]
}

/** A brief as its author wrote it, and the lines that runs have added. */
function takeApart(brief: BriefSlots): { own: BriefSlots; lines: string[] } {
  const all = (brief.approach ?? '').split('\n')
  const approach = all.filter((line) => !LINE.test(line)).join('\n')
  return { own: { ...brief, approach: approach.trimEnd() }, lines: all.filter((line) => LINE.test(line)) }
}

const originOf = ({ author, run, repository, branch, writtenAt }: Origin): Origin => ({
  author,
  run,
  repository,
  branch,
  writtenAt,
})

function ifItFits(own: BriefSlots, lines: string[]): BriefSlots | undefined {
  try {
    return checkBrief({ ...own, approach: paragraphs(own.approach, lines.join('\n')) })
  } catch (error) {
    if (error instanceof Refusal) return undefined
    throw error
  }
}

/** `heads` are newest first. Those that differ only in runs' lines are joined; any other stays beside the result. */
export function amendForEnding(heads: GroupBrief[], run: Run, repository: string): Amendment {
  const [newest] = heads
  const first = run.brief ?? { goal: gist(titleOf(run)) || run.id, nextStep: `Go on from run ${run.id}.` }
  const { own } = takeApart(newest ?? first)
  const kin = heads.filter((head) => SLOTS.every(([slot]) => takeApart(head).own[slot] === own[slot]))
  const lines = kin.toReversed().flatMap((head) => takeApart(head).lines)
  const byRun = new Map(lines.map((line) => [LINE.exec(line)?.[1], line]))
  byRun.delete(run.id)
  const amends = newest && originOf(newest.amends ?? newest)
  const earlier = [...byRun.values()]
  for (const line of linesOf(run, repository)) {
    // The oldest lines make room: their runs are still listed as members, and the log keeps every revision.
    for (let dropped = 0; dropped <= earlier.length; dropped++) {
      const slots = ifItFits(own, [...earlier.slice(dropped), line])
      if (slots) return { slots, amends, parents: kin.map(({ revision }) => revision) }
    }
  }
  throw new Refusal('It has no room for a line on this run.', 'Shorten its approach with `warpforge brief edit`.')
}
