import { AgentSession } from '../agents/session.ts'
import type { Supervisor } from '../agents/supervisor.ts'
import type { Run } from '../engine/run/run.ts'
import { type Seat, sameCasting } from '../engine/run/seats.ts'
import { agentNamed } from './agent-named.ts'
import { briefServer } from './handoff/server.ts'

interface Tenant {
  seat: Seat
  session: Promise<AgentSession>
  abort: AbortController
  /** Whether its session has a history. */
  used: boolean
}

const START_LIMIT_MS = { least: 8_000, most: 120_000 }

/** The agent processes of one driver: one per seat, started before they are needed and kept between rounds. */
export class AgentPool {
  private readonly tenants = new Map<string, Tenant>()
  private readonly leaving = new Set<Promise<unknown>>()
  private readonly cwd: string
  private readonly supervisor: Supervisor

  constructor(cwd: string, supervisor: Supervisor) {
    this.cwd = cwd
    this.supervisor = supervisor
  }

  /** Has agents ready for these seats, and for no others. */
  keep(run: Run, seats: Seat[]): void {
    this.dismissAllBut(seats.map(({ id }) => id))
    for (const seat of seats.filter(({ id }) => !this.tenants.has(id))) {
      this.admit(run, seat, seat.fresh ? undefined : run.sessions[seat.id]?.id)
    }
  }

  /** A live session for a seat: the one on record if it can be had, else a new one. */
  async take(run: Run, seat: Seat, signal: AbortSignal): Promise<AgentSession> {
    const giveUp = (): void => this.dismiss(seat.id)
    const recorded = run.sessions[seat.id]?.id
    const waiting = this.tenants.get(seat.id)
    signal.addEventListener('abort', giveUp)
    try {
      if (waiting && sameCasting(waiting.seat, seat) && waiting.used === Boolean(recorded)) {
        const session = await waiting.session
        if (session.alive) return session
      }
      signal.throwIfAborted()
      this.dismiss(seat.id)
      return await this.admit(run, seat, recorded).session
    } finally {
      signal.removeEventListener('abort', giveUp)
    }
  }

  markUsed(seat: string): void {
    const tenant = this.tenants.get(seat)
    if (tenant) tenant.used = true
  }

  /** Ends the seat's process. Its session can still be loaded. */
  dismiss(seat: string): void {
    const tenant = this.tenants.get(seat)
    if (!tenant) return
    this.tenants.delete(seat)
    tenant.abort.abort()
    const gone = tenant.session.then((session) => session.close()).catch(() => {})
    this.leaving.add(gone)
    gone.then(() => this.leaving.delete(gone))
  }

  dismissAllBut(seats: string[]): void {
    for (const id of this.tenants.keys()) if (!seats.includes(id)) this.dismiss(id)
  }

  /** Resolves when every dismissed agent has ended, and so can edit no more. */
  async settled(): Promise<void> {
    await Promise.all(this.leaving)
  }

  private admit({ id, spec }: Run, seat: Seat, resume?: string): Tenant {
    const abort = new AbortController()
    const open = async (): Promise<AgentSession> =>
      AgentSession.open({
        spec: agentNamed(seat.agent, spec.settings),
        model: seat.model,
        access: seat.access,
        cwd: this.cwd,
        resume,
        mcpServers: seat.access === 'edit' ? [briefServer(id, seat.id, this.cwd)] : [],
        supervisor: this.supervisor,
        startTimeoutMs: Math.min(START_LIMIT_MS.most, Math.max(START_LIMIT_MS.least, spec.settings.idleTimeoutMs)),
        signal: abort.signal,
      })
    const tenant = { seat, abort, session: open(), used: resume !== undefined }
    // A failed start is reported by the step that needs the agent.
    tenant.session.catch(() => {})
    this.tenants.set(seat.id, tenant)
    return tenant
  }
}
