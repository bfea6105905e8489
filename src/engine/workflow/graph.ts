import { type Problems, shorten } from '../problems.ts'
import { didYouMean } from '../suggest.ts'
import type { StageDocument } from './schema.ts'

const MOST_STAGES = 100
const ID = /^\w[\w-]{0,63}$/

export interface PlacedStage {
  document: StageDocument
  /** Its place in the file. */
  index: number
  needs: string[]
  /** The stages that it needs, directly or not. */
  earlier: string[]
}

function checkIds(problems: Problems, ids: string[]): void {
  // Ids name files, and some file systems ignore case.
  const folded = ids.map((id) => id.toLowerCase())
  ids.forEach((id, i) => {
    const path = ['stages', i, 'id']
    if (!ID.test(id)) problems.error(path, 'must be 1 to 64 letters, digits, _ and -, and not start with -.')
    else if (folded.indexOf(id.toLowerCase()) < i) problems.error(path, `is ${id}, which an earlier stage already has.`)
  })
}

/** Puts each stage after those that it needs, and otherwise keeps the order of the file. */
export function orderStages(problems: Problems, stages: StageDocument[]): PlacedStage[] {
  if (stages.length === 0 || stages.length > MOST_STAGES) {
    problems.error(['stages'], `must list 1 to ${MOST_STAGES} stages, not ${stages.length}.`)
    return []
  }
  const ids = stages.map(({ id }) => id)
  checkIds(problems, ids)
  const placed = new Map<StageDocument, PlacedStage>()

  function place(document: StageDocument, trail: string[]): PlacedStage {
    const done = placed.get(document)
    if (done) return done
    const index = stages.indexOf(document)
    const needs = document.needs ?? ids.slice(0, index).slice(-1)
    const route = [...trail, document.id]
    const earlier = new Set<string>()
    needs.forEach((id, i) => {
      const path = document.needs ? ['stages', index, 'needs', i] : ['stages', index]
      const needed = stages[ids.indexOf(id)]
      if (!needed) problems.error(path, `is ${shorten(id)}, but no stage has that id.${didYouMean(id, ids)}`)
      else if (route.includes(id)) {
        const cycle = [...route.slice(route.indexOf(id)), id].join(' needs ')
        problems.error(
          path,
          `closes a cycle: ${cycle}.${document.needs ? '' : ' Without `needs`, a stage needs the one before.'}`,
        )
      } else for (const before of [...place(needed, route).earlier, id]) earlier.add(before)
    })
    const stage = { document, index, needs: [...new Set(needs)], earlier: [...earlier] }
    placed.set(document, stage)
    return stage
  }

  for (const document of stages) place(document, [])
  return [...placed.values()]
}
