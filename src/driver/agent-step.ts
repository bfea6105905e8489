import { relative } from 'node:path'
import type { Policy } from '../agents/permissions.ts'
import type { AgentSession } from '../agents/session.ts'
import { takeHandoffs } from '../engine/handoff/protocol.ts'
import { changeNeeded, composePrompt, type Material, takesAttachments } from '../engine/prompts/compose.ts'
import { readReview } from '../engine/replies/verdict.ts'
import { endsInsideFence, readWork } from '../engine/replies/work.ts'
import { editsFiles } from '../engine/run/draft.ts'
import type { Result, Sighting, StepReport } from '../engine/run/events.ts'
import type { AgentStep } from '../engine/run/run.ts'
import { type Seat, seatOf } from '../engine/run/seats.ts'
import type { Attachment, Failure, Reply } from '../engine/turn.ts'
import { withholdIgnored } from '../git/ignored.ts'
import { forgetWrites } from '../state/own-briefs.ts'
import { readStoredAttachments } from '../state/run-store.ts'
import { Transcript } from '../state/transcript.ts'
import { askPerson } from './permission.ts'
import type { StepContext } from './step-context.ts'

const CANCELLED: Failure = { kind: 'error', message: 'Its turn was cancelled.' }

/** What a new session needs of work that was done in others. Most runs have none, and load nothing for it. */
async function inheritance(
  step: AgentStep,
  session: AgentSession,
  { run, handle, workdir }: StepContext,
): Promise<Pick<Material, 'handover' | 'predecessors'>> {
  const lost = (run.sessions[step.seat]?.id ?? session.id) !== session.id
  const takesOver = step.kind !== 'review' && (step.handedOver || lost)
  if (!takesOver && !run.spec.forkOf) return {}
  const { handOver, predecessorsOf } = await import('./handoff/handover.ts')
  return {
    handover: takesOver ? await handOver(handle, workdir.repo, step.seat) : undefined,
    predecessors: await predecessorsOf(handle.repo, run),
  }
}

async function preparePrompt(
  step: AgentStep,
  session: AgentSession,
  context: StepContext,
): Promise<{ text: string; images: Attachment[] }> {
  const { run, handle, workdir } = context
  const recorded = run.sessions[step.seat]
  const known = recorded?.id === session.id && recorded.tree ? recorded : undefined
  const trees = changeNeeded(run, step, known)
  const change = trees && { ...trees, files: await workdir.diff(trees.from, trees.to) }
  // In a review of the person's own change, every file is older than the run.
  if (change && !run.spec.reviewOnly) change.files = await withholdIgnored(workdir.repo, change, run.createdAt)
  const attachments = takesAttachments(run, step, known) ? await readStoredAttachments(handle.repo, handle.stored) : []
  const inherited = known ? {} : await inheritance(step, session, context)
  return {
    text: composePrompt(run, step, { known, change, attachments, ...inherited }),
    images: attachments.filter(({ kind }) => kind === 'image'),
  }
}

function policyFor({ access }: Seat, { run, workdir }: StepContext): Policy {
  const { settings, workflow } = run.spec
  const own = workflow.stages
    .flatMap(({ checks }) => checks)
    .flatMap((check) => (check.kind === 'command' ? check.run : []))
  return {
    cwd: workdir.repo.root,
    access,
    mode: settings.permissions,
    allow: settings.allow,
    checks: [...own, ...settings.checks],
  }
}

/** Some agents send their last words after ending the turn. An approval or a plan always waits for them. */
function isSettled(step: AgentStep, edits: boolean, reply: Reply): boolean {
  if (step.kind !== 'review') return edits && !endsInsideFence(reply)
  const read = readReview(reply)
  return (
    'review' in read &&
    read.review.verdict === 'request_changes' &&
    read.review.reports.some(({ severity }) => severity !== 'low')
  )
}

function readReply({ kind }: AgentStep, reply: Reply, prompt: string, root: string): Result {
  if (kind !== 'review') return { kind: 'work', reply: readWork(reply) }
  const read = readReview(reply, prompt)
  // Agents' tools take absolute paths, and a finding must be the same one however its file is spelled.
  for (const report of 'review' in read ? read.review.reports : []) {
    if (report.file?.startsWith(`${root}/`)) report.file = relative(root, report.file)
  }
  return { kind, reply: read }
}

const endsStep = (result: Result): boolean =>
  result.kind === 'review' ? 'review' in result.reply : result.kind === 'work' && !result.reply.question

export async function takeTurn(step: AgentStep, context: StepContext): Promise<StepReport> {
  const { run, pool, workdir, signal } = context
  const seat = seatOf(run, step.seat)
  const edits = editsFiles(run, step)
  const session = await pool.take(run, seat, signal)
  const prompt = await preparePrompt(step, session, context)
  signal.throwIfAborted()
  pool.markUsed(seat.id)
  if (run.sessions[seat.id]?.id !== session.id) {
    context.post({ type: 'session_opened', step: step.id, turn: step.turn, session: session.id })
    if (edits) forgetWrites(workdir.repo, run, seat.id)
  }

  const transcript = new Transcript(context.handle.repo, run, step.id)
  transcript.add('prompt', prompt.text)
  const look = (): Promise<Sighting> => workdir.look(edits ? undefined : run.tree)
  let looking: Promise<Sighting> | undefined
  const turn = await session.prompt({
    ...prompt,
    idleMs: run.spec.settings.idleTimeoutMs,
    deadlineMs: run.spec.settings.turnTimeoutMs,
    signal,
    workClock: context.clock,
    policy: policyFor(seat, context),
    ask: (request) => askPerson(step, request, context),
    looksComplete: (reply) => isSettled(step, edits, reply),
    // A reviewer's snapshot is taken during the wait for late text. An edit after it is found before any approval.
    onResponse() {
      looking = step.kind === 'review' ? look() : undefined
      looking?.catch(() => {})
    },
    onActivity(activity) {
      // Late words may be about a later tree.
      looking = undefined
      transcript.add(activity.kind, activity.text)
      context.onActivity(activity)
    },
  })
  const failure = turn.failure ?? (turn.cancelled ? CANCELLED : undefined)
  if (failure) transcript.add('error', failure.message)
  transcript.close()

  const { reply, handoffs } = edits ? takeHandoffs(turn.reply) : { reply: turn.reply, handoffs: [] }
  if (handoffs.length > 0) await (await import('./handoff/fallback.ts')).writeFromReply(handoffs, seat.id, context)
  const result: Result = failure ? { kind: 'failure', failure } : readReply(step, reply, prompt.text, workdir.repo.root)
  if (failure || (seat.fresh && endsStep(result))) pool.dismiss(seat.id)
  if (failure) await pool.settled()
  return {
    result,
    usage: turn.usage,
    seen: signal.aborted ? undefined : await ((!failure && looking) || look()),
  }
}
