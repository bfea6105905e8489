import { setTimeout as sleep } from 'node:timers/promises'
import { now, type Turn } from './play.ts'

export interface Options {
  /** How often each thing is timed. Quick ones are timed three times as often. */
  runs: number
  /** Multiplies the size of every large input. */
  scale: number
}

export const scaled = (size: number, { scale }: Options): number => Math.max(1, Math.round(size * scale))

export const amount = (value: number): string => value.toLocaleString('en-US')

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]]
  if (low === undefined || high === undefined) throw new Error('Nothing was measured.')
  return (low + high) / 2
}

export type Figures = Record<string, number>

/** Collects figures by name, and gives each name's median. */
export class Samples {
  private readonly values = new Map<string, number[]>()

  add(name: string, value: number): void {
    this.values.set(name, [...(this.values.get(name) ?? []), value])
  }

  medians = (): Figures => Object.fromEntries([...this.values].map(([name, values]) => [name, median(values)]))
}

/** The trials take turns, so that a change in the machine's load falls on all. Their first pass only warms caches. */
export async function takeTurns(runs: number, trials: Record<string, () => Promise<number>>): Promise<Figures> {
  const samples = new Samples()
  for (let pass = 0; pass <= runs; pass++) {
    for (const [name, trial] of Object.entries(trials)) {
      const value = await trial()
      if (pass > 0) samples.add(name, value)
    }
  }
  return samples.medians()
}

export async function until(what: string, holds: () => unknown): Promise<void> {
  for (const from = now(); !(await holds()); await sleep(20)) {
    if (now() - from > 120_000) throw new Error(`Waited 2 minutes for ${what}.`)
  }
}

/** The time that no agent worked between two steps, in order: coder to reviewers, reviewers to coder, and so on. */
export function handovers(turns: Turn[]): number[] {
  const steps: { isCoder: boolean; from: number; to: number }[] = []
  for (const { name, from, to } of turns) {
    const [last, isCoder] = [steps.at(-1), name === 'coder']
    if (last?.isCoder === isCoder) Object.assign(last, { from: Math.min(last.from, from), to: Math.max(last.to, to) })
    else steps.push({ isCoder, from, to })
  }
  return steps.slice(1).map(({ from }, index) => from - (steps[index]?.to ?? from))
}

/** The median of whichever direction is the slower. */
export const slowerHandover = (gaps: number[]): number =>
  Math.max(...[0, 1].map((side) => median(gaps.filter((_, index) => index % 2 === side))))
