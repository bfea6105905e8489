import prettyMs from 'pretty-ms'
import type { Usage } from '../turn.ts'
import { ask, isAgentStep, notice } from './draft.ts'
import type { AgentStep, Run } from './run.ts'

export function addUsage(total: Usage, more: Usage = {}): void {
  for (const key of ['inputTokens', 'outputTokens', 'cost'] as const) {
    if (more[key] !== undefined) total[key] = (total[key] ?? 0) + more[key]
  }
}

/** Counts a step's time once, however many steps ran beside it. */
export function addTime(run: Run, ms: number): void {
  run.usage.ms += Math.max(0, Math.min(ms, run.updatedAt - run.lastStepEndedAt))
  run.lastStepEndedAt = run.updatedAt
}

function overruns({ usage, allowances, spec }: Run): { what: keyof Run['allowances']; used: number; text: string }[] {
  const { timeMs, cost } = spec.settings.budget
  const limits = [
    { what: 'time' as const, unit: timeMs, spent: usage.ms, show: prettyMs },
    { what: 'cost' as const, unit: cost, spent: usage.cost ?? 0, show: (usd: number) => `$${usd.toFixed(2)}` },
  ]
  return limits.flatMap(({ what, unit, spent, show }) =>
    unit && spent >= unit * allowances[what]
      ? [{ what, used: spent / unit, text: `${show(spent)} of its ${what} budget of ${show(unit * allowances[what])}` }]
      : [],
  )
}

/** Asks before another turn is paid for. */
export function askIfOverBudget(run: Run): void {
  if (!run.steps.some((step) => step.state === 'ready' && isAgentStep(step))) return
  const over = overruns(run).map(({ text }) => text)
  if (over.length === 0) return
  const reason = `The run has used ${over.join(' and ')}.`
  const text = `${reason} Extending grants the configured budget once more.`
  ask(run, { about: 'budget', reason }, text, ['extend', 'finish', 'stop'])
}

/** A cost budget cannot hold an agent that reports no cost. Said once in each session. */
export function noteUncounted(run: Run, step: AgentStep, usage?: Usage): void {
  if (!run.spec.settings.budget.cost || usage?.cost !== undefined || run.sessions[step.seat]?.tree) return
  notice(run, `${step.who} reports no cost, so the cost budget does not count its work.`)
}

export function extendBudget(run: Run, times: number): void {
  for (const { what, used } of overruns(run)) run.allowances[what] = used + times
}
