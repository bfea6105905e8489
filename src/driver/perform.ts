// Does one step, and reports what came of it. What that means is for the engine to say.
import { AgentFailure } from '../agents/session.ts'
import { isAgentStep, stateOf } from '../engine/run/draft.ts'
import type { StepReport } from '../engine/run/events.ts'
import type { Step } from '../engine/run/run.ts'
import { seatOf } from '../engine/run/seats.ts'
import { verdictOf } from '../engine/run/verdict-of.ts'
import { changedPaths } from '../git/diff.ts'
import { rewriteFiles } from '../git/snapshot.ts'
import { storeVerdict } from '../state/verdicts.ts'
import { takeTurn } from './agent-step.ts'
import { runInWorkdir } from './command-step.ts'
import type { StepContext } from './step-context.ts'

const DONE = { kind: 'done' } as const

async function changedMatching(globs: string[], from: string, { run, workdir }: StepContext): Promise<string[]> {
  const { matcherOf } = await import('../engine/globs.ts')
  return (await changedPaths(workdir.repo, from, run.tree)).filter(matcherOf(globs))
}

async function attempt(step: Step, context: StepContext): Promise<StepReport> {
  const { run, workdir } = context
  const { checkTimeoutMs, worktree } = run.spec.settings
  if (isAgentStep(step)) return takeTurn(step, context)
  switch (step.kind) {
    case 'launch':
      await context.pool.take(run, seatOf(run, step.seat), context.signal)
      return { result: DONE }
    case 'command': {
      const ran = await runInWorkdir(step.id, step.command, step.timeoutMs, context)
      return { result: { kind: 'command', ...ran }, seen: await workdir.look(run.tree) }
    }
    case 'protect':
      return {
        result: {
          kind: 'protect',
          changed: await changedMatching(step.globs, stateOf(run, step.stage).startTree, context),
        },
      }
    case 'condition': {
      const { changed, run: command } = step.when
      const touched = !changed || (await changedMatching(changed, run.base, context)).length > 0
      if (!touched || !command) return { result: { kind: 'condition', holds: touched } }
      const { code, output } = await runInWorkdir(step.id, command, checkTimeoutMs, context)
      // A condition that could not be tried must not skip a check.
      if (code === null || code >= 126) throw new Error(`The condition \`${command}\` gave no answer.\n${output}`)
      return { result: { kind: 'condition', holds: code === 0 }, seen: await workdir.look(run.tree) }
    }
    case 'setup': {
      const { code, output } = await runInWorkdir(step.id, worktree.setup ?? '', checkTimeoutMs, context)
      if (code !== 0)
        throw new Error(`\`${worktree.setup}\` ${code === null ? 'ran out of time' : 'failed'}.\n${output}`)
      return { result: DONE, seen: await workdir.look() }
    }
    case 'look':
      return { result: DONE, seen: await workdir.look(run.tree) }
    case 'restore':
      await rewriteFiles(workdir.repo, step.from, step.to)
      return { result: DONE, seen: await workdir.look(run.tree) }
    case 'seal': {
      // An agent can edit until it has ended. The verdict need not wait, as it holds for its own tree whatever is found.
      context.pool.dismissAllBut([])
      const [seen] = await Promise.all([
        context.pool.settled().then(() => workdir.look(run.tree)),
        run.base !== run.tree && storeVerdict(workdir.repo, verdictOf(run)),
      ])
      return { result: DONE, seen }
    }
  }
}

export async function perform(step: Step, context: StepContext): Promise<StepReport> {
  try {
    return await attempt(step, context)
  } catch (error) {
    if ('seat' in step) context.pool.dismiss(step.seat)
    const message = [(error as Error).message, (error as { hint?: string }).hint].filter(Boolean).join('\n')
    return {
      result: { kind: 'failure', failure: error instanceof AgentFailure ? error.failure : { kind: 'error', message } },
    }
  }
}
