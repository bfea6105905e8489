// What a run does when its working directory is not as it last saw it.
import { nameSome } from '../text.ts'
import { addStep, ask, belongsTo, dropSteps, isActive, isAgentStep, newPass, notice, stateOf } from './draft.ts'
import type { Sighting } from './events.ts'
import type { Run } from './run.ts'
import { runningSteps } from './steps.ts'

export const switchedBranch = (run: Run, { branch }: Sighting): boolean =>
  run.branch !== undefined && branch !== run.branch

/** Takes on a tree that no worker made. Whatever was checked on the old one is checked again, at no cost in rounds. */
export function adoptTree(run: Run, tree: string): void {
  dropSteps(run, ({ kind }) => kind === 'seal' || kind === 'condition')
  // Once a stage that edits has begun, those before it have had their say.
  const editing = run.spec.workflow.stages.some(({ id, edits }) => edits && isActive(stateOf(run, id)))
  for (const [id, state] of Object.entries(run.stages)) {
    const fixBegun = run.steps.some((step) => belongsTo(id)(step) && step.turn > 0)
    const fixDue = state.phase === 'fixing' && !fixBegun && state.setback?.check !== undefined && !state.setback.asked
    if (state.phase === 'passed' && state.pass.tree === run.tree && !editing) state.stale = true
    if (state.phase !== 'checking' && state.phase !== 'stuck' && !fixDue) continue
    dropSteps(run, belongsTo(id), 'void')
    run.questions = run.questions.filter((question) => !belongsTo(id)(question))
    Object.assign(state, { phase: 'checking', pass: newPass(tree), idleFix: false })
  }
  run.tree = tree
}

/** Files or the branch changed under a step that only reads: verdicts are void, and the person chooses. */
export function askAboutTree(run: Run, seen: Sighting, during: string): void {
  dropSteps(run, ({ kind }) => kind === 'review', 'void')
  for (const state of Object.values(run.stages).filter(({ phase }) => phase === 'checking')) {
    const { ballots } = state.pass
    for (const [seat, ballot] of Object.entries(ballots)) if (!('mentions' in ballot)) delete ballots[seat]
  }
  notice(run, `The working tree as it was found is kept as ${seen.tree}, and the run's as ${run.tree}.`, seen.tree)
  if (run.questions.some(({ about }) => about === 'tree')) return
  const name = (branch?: string | null): string => branch ?? 'a detached HEAD'
  const text = [
    switchedBranch(run, seen) && `The checkout went from ${name(run.branch)} to ${name(seen.branch)} ${during}.`,
    seen.changed.length > 0 && `Files changed ${during}: ${nameSome(seen.changed)}.`,
    'Restore puts the files back as the run had them; keep goes on with them as they are. Both versions are saved.',
  ]
  ask(run, { about: 'tree' }, text.filter(Boolean).join(' '), ['restore', 'keep', 'stop'])
  // It goes first, as no other answer can be acted on before it.
  run.questions.unshift(...run.questions.splice(-1))
}

/** The snapshot after a wait. */
export function look(run: Run, seen: Sighting): void {
  const differs = seen.tree !== run.tree
  const underStep = runningSteps(run).some(isAgentStep)
  Object.assign(run, { unseen: false, partial: false })
  if (switchedBranch(run, seen) || (differs && underStep && !run.restoreTo)) {
    askAboutTree(run, seen, 'while the run waited')
    return
  }
  run.branch = seen.branch
  if (!differs) run.restoreTo = undefined
  else if (run.restoreTo) {
    notice(run, `Restoring ${nameSome(seen.changed)}. The version before is kept as ${seen.tree}.`, seen.tree)
    addStep(run, { kind: 'restore', from: seen.tree, to: run.restoreTo })
  } else {
    notice(run, `Changed since the run last looked: ${nameSome(seen.changed)}.`, seen.tree)
    adoptTree(run, seen.tree)
    // A formatter may well rewrite these edits too.
    for (const state of Object.values(run.stages)) state.rewriters = []
  }
}
