import { amount, type Figures, type Options, scaled } from '../support/measure.ts'
import { judge, printHead, printRow, time } from '../support/table.ts'
import { brief, commits } from './history.ts'
import { diff, rounds, TRANSITION, transcript } from './large-run.ts'
import { repositories, runs, setup } from './many-runs.ts'
import { Stopwatch, type WideCase } from './stopwatch.ts'

export const WIDE: Record<string, WideCase> = { runs, rounds, transcript, diff, brief, commits, repositories, setup }

/** What "about as much" allows. */
const LEEWAY = 1.2

export async function goWide(names: string[], options: Options): Promise<void> {
  for (const { unit, sizes, measure } of names.flatMap((name) => WIDE[name] ?? [])) {
    const figuresAt = async (size: number): Promise<Figures> => {
      const watch = new Stopwatch(options)
      await measure(watch, size)
      return watch.medians()
    }
    const [few, many] = [scaled(sizes[0], options), scaled(sizes[1], options)]
    const [small, large] = [await figuresAt(few), await figuresAt(many)]
    printHead([unit, amount(few), amount(many), 'growth', 'goal', 'result'])
    for (const [name, before] of Object.entries(small)) {
      const after = large[name] ?? Number.NaN
      const [growth, most] = [after / before, LEEWAY * (name === TRANSITION ? 1 : many / few)]
      printRow([
        name,
        time(before),
        time(after),
        `${growth.toFixed(1)} ×`,
        `≤ ${most.toFixed(1)} ×`,
        judge(growth <= most),
      ])
    }
  }
}
