import type { Figures, Options } from '../support/measure.ts'
import { judge, printHead, printRow, time } from '../support/table.ts'
import type { Tool } from '../tools/tool.ts'

export interface Contest extends Options {
  /** Warpforge, then the peers unless they are left out. */
  tools: Tool[]
}

export interface Result {
  title: string
  /** By the name of a tool, or of what else it is held against. */
  figures: Figures
  /** Warpforge's figure may be at most `most` times that of `against`. */
  goals: { against: string; most: number }[]
  show?: (figure: number) => string
}

export type GoalCase = (contest: Contest) => Promise<Result[]>

export const BEST_PEER = 'the best peer'
const [OURS, PEERS] = ['Warpforge', ['takt', 'acpx']]

export const trialsOf = (tools: Tool[], trial: (tool: Tool) => Promise<number>) =>
  Object.fromEntries(tools.map((tool) => [tool.name, () => trial(tool)]))

export const printGoalHead = (): void => printHead(['case', OURS, ...PEERS, 'ratio', 'goal', 'result'])

export function printResult({ title, figures, goals, show = time }: Result): void {
  const peers = PEERS.flatMap((name) => figures[name] ?? [])
  const judged = goals.flatMap(({ against, most }) => {
    const other = against === BEST_PEER && peers.length > 0 ? Math.min(...peers) : figures[against]
    return other === undefined ? [] : { against, most, other, ratio: (figures[OURS] ?? Number.NaN) / other }
  })
  const met = judged.every(({ ratio, most }) => ratio <= most)
  printRow([
    title,
    ...[OURS, ...PEERS].map((name) => (figures[name] === undefined ? '–' : show(figures[name]))),
    judged.map(({ ratio, against, other }) => `${ratio.toFixed(2)} × ${against} (${show(other)})`).join('; ') || '–',
    goals.map(({ against, most }) => `≤ ${Number(most.toFixed(2))} × ${against}`).join('; '),
    met && judged.length < goals.length ? 'needs the peers' : judge(met),
  ])
}
