import { Stopwatch } from '../agents/stopwatch.ts'
import { Supervisor } from '../agents/supervisor.ts'
import type { UntimedEvent } from '../engine/run/events.ts'
import type { Run, Step } from '../engine/run/run.ts'
import { seatsInDemand } from '../engine/run/seats.ts'
import { runningStep, runningSteps } from '../engine/run/steps.ts'
import type { Activity } from '../engine/turn.ts'
import { AgentPool } from './agent-pool.ts'
import { perform } from './perform.ts'
import type { RunHandle } from './run-handle.ts'
import type { Workdir } from './workdir.ts'

interface Job {
  step: Step
  abort: AbortController
  done: Promise<void>
  ended: boolean
}

interface Outlet {
  post(event: UntimedEvent): void
  onActivity(step: string, activity: Activity): void
}

/** The processes and steps under way in one driver, kept in line with the run's record. */
export class Crew {
  private readonly supervisor = new Supervisor()
  private readonly jobs = new Set<Job>()
  private readonly pool: AgentPool
  private readonly handle: RunHandle
  private readonly workdir: Workdir
  private readonly outlet: Outlet
  private closed?: Promise<void>

  constructor(handle: RunHandle, workdir: Workdir, outlet: Outlet) {
    this.handle = handle
    this.workdir = workdir
    this.outlet = outlet
    this.pool = new AgentPool(workdir.repo.root, this.supervisor)
  }

  /** Ends what the record no longer has running, and only then starts what it has. */
  async follow(run: Run): Promise<void> {
    await this.end(({ step }) => !runningStep(run, { step: step.id, turn: step.turn }))
    this.warm(run)
    for (const step of runningSteps(run)) {
      if (![...this.jobs].some((job) => job.step.id === step.id)) this.start(run, step)
    }
  }

  /** Has the agents ready that the run needs now and next. None gets a prompt before its step is on record. */
  warm(run: Run): void {
    if (!run.ending && !run.paused && run.questions.length === 0) this.pool.keep(run, seatsInDemand(run))
  }

  /** Lets go of the agents that have no turn under way. */
  rest(run: Run): void {
    this.pool.dismissAllBut(runningSteps(run).flatMap((step) => ('seat' in step ? step.seat : [])))
  }

  close(): Promise<void> {
    this.closed ??= this.end(() => true).then(async () => {
      this.pool.dismissAllBut([])
      await this.pool.settled()
      await this.supervisor.close()
    })
    return this.closed
  }

  private async end(which: (job: Job) => boolean): Promise<void> {
    const ending = [...this.jobs].filter(which)
    for (const job of ending) this.jobs.delete(job)
    const cut = ending.filter(({ ended }) => !ended)
    if (cut.length === 0) return
    for (const { abort } of cut) abort.abort()
    await Promise.all(cut.map(({ done }) => done))
    await this.pool.settled()
  }

  private start(run: Run, step: Step): void {
    const { handle, workdir, pool, supervisor, outlet } = this
    const abort = new AbortController()
    const clock = new Stopwatch()
    const onActivity = (activity: Activity): void => outlet.onActivity(step.id, activity)
    const context = {
      run,
      handle,
      workdir,
      pool,
      supervisor,
      clock,
      signal: abort.signal,
      post: outlet.post,
      onActivity,
    }
    const done = perform(step, context).then((report) => {
      job.ended = true
      const ms = Math.round(clock.ms)
      clock.stop()
      outlet.post({ type: 'step_ended', step: step.id, turn: step.turn, ms, ...report })
    })
    const job: Job = { step, abort, done, ended: false }
    this.jobs.add(job)
  }
}
