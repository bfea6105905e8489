// Stands in for the drivers that waiting runs lack: applies an answer.yaml when it is saved, and starts one.
import type { OverviewRun } from '../engine/run/overview.ts'
import { openRepository } from '../git/repository.ts'
import { savedAnswerId } from '../state/answer-file.ts'
import { driverOf } from '../state/driver-lock.ts'
import { driveInBackground } from './background.ts'
import { RunHandle } from './run-handle.ts'
import { Vigil } from './vigil.ts'

export class SavedAnswers {
  private readonly seen = new Map<string, { handle: RunHandle; updatedAt: number; save?: string }>()
  private readonly onAnswered: (id: string) => void
  private readonly onTrouble: (error: unknown) => void

  constructor(onAnswered: (id: string) => void, onTrouble: (error: unknown) => void) {
    this.onAnswered = onAnswered
    this.onTrouble = onTrouble
  }

  async look(runs: OverviewRun[]): Promise<void> {
    for (const run of runs) {
      const key = `${run.repository}\0${run.id}`
      if (run.status === 'waiting') await this.lookAt(key, run).catch(this.onTrouble)
      else this.seen.delete(key)
    }
  }

  private async lookAt(key: string, { repository, id, updatedAt }: OverviewRun): Promise<void> {
    let seen = this.seen.get(key)
    if (seen?.updatedAt !== updatedAt) {
      seen = { handle: await RunHandle.open(await openRepository(repository), id), updatedAt }
      this.seen.set(key, seen)
    }
    const { handle } = seen
    const save = savedAnswerId(handle.repo, handle.run)
    if (save === seen.save || driverOf(handle.repo, id)) return
    seen.save = save
    const asked = handle.run.questions[0]?.id
    await new Vigil(handle, { wait: false, wake() {}, onLongWait() {}, onRefusal: this.onTrouble }).look()
    if (handle.run.questions[0]?.id === asked) return
    this.onAnswered(id)
    await driveInBackground(handle)
  }
}
