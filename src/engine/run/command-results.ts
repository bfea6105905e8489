import prettyMs from 'pretty-ms'
import { nameSome } from '../text.ts'
import { ask, newPass, notice, stageOf, stateOf } from './draft.ts'
import type { Result, Sighting } from './events.ts'
import type { CheckResult, Run, Step } from './run.ts'
import { adoptTree } from './tree.ts'

type CommandStep = Extract<Step, { kind: 'command' }>

// The shell's codes for a command that it could not run: such a failure shows nothing about the tests.
const NOT_RUN = [126, 127]

export function commandPassed(run: Run, stage: string, code: number | null): boolean {
  const check = stageOf(run, stage).checks[stateOf(run, stage).pass.results.length]
  const expectsFailure = check?.kind === 'command' && check.expect === 'failure'
  return expectsFailure ? code !== null && code !== 0 && !NOT_RUN.includes(code) : code === 0
}

function describeFailure({ command, timeoutMs }: CommandStep, code: number | null): string {
  if (code === null) return `\`${command}\` was ended at its time limit of ${prettyMs(timeoutMs)}.`
  return code === 0
    ? `\`${command}\` passed, and it is expected to fail.`
    : `\`${command}\` failed with exit code ${code}.`
}

export function endCommand(
  run: Run,
  step: CommandStep,
  { code, output }: Extract<Result, { kind: 'command' }>,
  seen?: Sighting,
): void {
  const state = stateOf(run, step.stage)
  const { results } = state.pass
  const result: CheckResult = commandPassed(run, step.stage, code)
    ? { status: 'passed' }
    : { status: 'failed', headline: describeFailure(step, code), detail: output }
  if (!seen || seen.tree === run.tree) {
    results.push(result)
    return
  }

  const rewrote = `\`${step.command}\` rewrote ${nameSome(seen.changed)}`
  if (!run.fixes) {
    run.restoreTo = run.tree
    const keep = `To have that version after all: warpforge undo ${run.id} --to ${step.id}`
    results.push({
      status: 'failed',
      headline: `${rewrote}, which a review without --fix takes back. ${keep}`,
      detail: output,
    })
    return
  }
  adoptTree(run, seen.tree)
  if (!state.rewriters.includes(results.length)) {
    state.rewriters.push(results.length)
    notice(run, `${rewrote}, so the checks start again.`)
  } else if (result.status === 'failed') {
    // The failure goes to the fixer. The pass names no tree, so that none of its results is used again.
    state.pass = { ...newPass(''), results: [...results, result] }
  } else {
    const text = `${rewrote} a second time, so no tree can pass it. Have git ignore what it generates, then retry.`
    ask(run, { about: 'rewrites', stage: step.stage }, text, ['retry', 'stop'])
  }
}
