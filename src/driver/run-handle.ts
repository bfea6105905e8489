import { EventEmitter } from 'node:events'
import { advance } from '../engine/run/advance.ts'
import type { UntimedEvent } from '../engine/run/events.ts'
import type { Entry } from '../engine/run/journal.ts'
import type { Run } from '../engine/run/run.ts'
import { wanted } from '../engine/run/steps.ts'
import { untilSwapped } from '../git/refs.ts'
import type { Repository } from '../git/repository.ts'
import { wakeDriver } from '../state/driver-lock.ts'
import { clearOldOutputs, updateFolder } from '../state/run-folder.ts'
import { saveRun } from '../state/run-save.ts'
import { loadRun, parseEntries, type StoredRun } from '../state/run-store.ts'
import { tellGroup } from './group-news.ts'

/** Events, or a function that gives them for the state that they will be applied to. */
export type Events = UntimedEvent[] | ((run: Run) => UntimedEvent[])

/** An open run: the only way to change one. Emits `changed` for this process's transitions and for others'. */
export class RunHandle extends EventEmitter<{ changed: [run: Run, entries: Entry[], before: Run] }> {
  readonly repo: Repository
  stored: StoredRun
  private queue: Promise<unknown> = Promise.resolve()

  constructor(repo: Repository, stored: StoredRun) {
    super()
    this.repo = repo
    this.stored = stored
    this.setMaxListeners(0)
  }

  static async open(repo: Repository, id: string): Promise<RunHandle> {
    return new RunHandle(repo, await loadRun(repo, id))
  }

  get run(): Run {
    return this.stored.run
  }

  /** Applies events as one transition, checked against the latest state inside the compare-and-swap. */
  record(events: Events): Promise<void> {
    return this.inTurn(() =>
      untilSwapped(`Run ${this.run.id}`, async () => {
        if (await this.attempt(events)) return true
        await this.read()
        return false
      }),
    )
  }

  /** Takes in what other processes have recorded. */
  refresh(): Promise<void> {
    return this.inTurn(() => this.read())
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work)
    this.queue = done.catch(() => {})
    return done
  }

  private async attempt(events: Events): Promise<boolean> {
    const before = this.stored
    const entries: Entry[] = []
    let { run } = before
    for (const event of typeof events === 'function' ? events(run) : events) {
      if (event.type === 'steps_started' && wanted(run).length === 0) continue
      run = advance(run, { ...event, at: Date.now() })
      entries.push(...run.news)
    }
    if (run === before.run && before.oid) return true
    clearOldOutputs(this.repo, before.run, run)
    const saved = await saveRun(this.repo, before, run, entries)
    if (!saved) return false
    this.stored = saved
    tellGroup(this, before.oid ? before.run : undefined)
    // The folder comes first, so that a driver that wakes finds this answer's file cleared away.
    await updateFolder(this.repo, saved, before.run, entries).finally(() => {
      if (!run.driver?.startsWith(`${process.pid}-`)) wakeDriver(this.repo, run.id)
    })
    this.emit('changed', run, entries, before.run)
    return true
  }

  private async read(): Promise<void> {
    const before = this.stored
    this.stored = await loadRun(this.repo, before.run.id)
    const { oid, page, run } = this.stored
    if (oid === before.oid) return
    this.emit(
      'changed',
      run,
      parseEntries(page.slice(page.startsWith(before.page) ? before.page.length : 0)),
      before.run,
    )
  }
}
