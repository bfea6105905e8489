// The part of the live view that is redrawn in place.
import prettyMs from 'pretty-ms'
import { isActive, isListed, stateOf } from '../engine/run/draft.ts'
import type { Run, Step } from '../engine/run/run.ts'
import { runningSteps } from '../engine/run/steps.ts'
import { describeUsage } from '../engine/run/timeline.ts'
import { oneLine } from '../engine/text.ts'
import type { Activity } from '../engine/turn.ts'
import { safe } from './safe.ts'
import { pad, type Style } from './style.ts'

export const FRAME_MS = 120
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
const KEPT_CHARACTERS = 400

const CHORES: Partial<Record<Step['kind'], string>> = {
  launch: 'Starting the agents',
  restore: 'Restoring files',
  condition: 'Checking a condition',
  seal: 'Recording the verdict',
}

/** What a step that is under way was last seen to do. */
export class Action {
  readonly since = Date.now()
  private kind?: Activity['kind']
  private text = ''
  private inData = false

  add({ kind, text }: Activity): void {
    if (kind === 'log') return
    const goesOn = kind === this.kind && kind !== 'tool'
    const whole = (goesOn ? this.text : '') + text
    this.inData = kind === 'message' && ((goesOn && this.inData) || /```|\{\s*"/.test(whole))
    this.kind = kind
    this.text = whole.slice(-KEPT_CHARACTERS)
  }

  describe(): string {
    if (this.inData) return 'Writing its reply'
    // A progress bar starts its line again with a carriage return.
    const line =
      this.text
        .split(/[\r\n]/)
        .map(safe)
        .findLast((one) => one.trim()) ?? ''
    return this.kind === 'thought' ? `Thinking: ${line}` : line
  }
}

function stagesLine(run: Run, { paint, wrap }: Style): string {
  const stages = run.spec.workflow.stages.map(({ id, checks }) => {
    const state = stateOf(run, id)
    if (state.phase === 'passed') return `${paint('green', '✓')} ${id}`
    if (!isActive(state)) return paint('dim', `${state.phase === 'skipped' ? '-' : '○'} ${id}`)
    const round = checks.length > 0 && state.phase !== 'working' ? `, round ${state.round} of ${state.maxRounds}` : ''
    return `${paint('cyan', '●')} ${paint('bold', id)}${round}`
  })
  return wrap(stages.join('   '))
}

export function liveFrame(run: Run, actions: Map<string, Action>, style: Style): string {
  const { paint, fit, measure } = style
  const now = Date.now()
  const spinner = paint('cyan', SPINNER.charAt(Math.floor(now / FRAME_MS) % SPINNER.length))
  const clock = (ms: number): string => prettyMs(Math.max(0, ms), { colonNotation: true, secondsDecimalDigits: 0 })

  const running = runningSteps(run)
  const steps = running.filter(isListed)
  const name = ({ id, who }: Step): string => fit(safe(oneLine(`${id}: ${who}`)), Math.floor(style.width / 2))
  const width = Math.max(0, ...steps.map((step) => measure(name(step))))
  const lines = steps.map((step) => {
    const action = actions.get(step.id) ?? new Action()
    const doing = oneLine(action.describe())
    return `${spinner} ${pad(name(step), width, style)}  ${paint('dim', clock(now - action.since))}  ${doing}`
  })
  if (lines.length === 0) lines.push(`${spinner} ${(running[0] && CHORES[running[0].kind]) ?? 'Looking at the files'}`)

  const earliest = Math.min(now, ...[...actions.values()].map(({ since }) => since))
  const { ms, ...spent } = run.usage
  const elapsed = clock(ms + now - Math.max(earliest, run.lastStepEndedAt))
  const footer = [elapsed, describeUsage(spent), run.paused ? 'pausing' : 'Ctrl-C pauses'].filter(Boolean).join(' · ')
  return ['', stagesLine(run, style), ...[...lines, paint('dim', footer)].map((line) => fit(line))].join('\n')
}
