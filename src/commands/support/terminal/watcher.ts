import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { SavedAnswers } from '../../../driver/saved-answers.ts'
import { retryTime } from '../../../engine/run/draft.ts'
import type { Overview, OverviewRun } from '../../../engine/run/overview.ts'
import { openRepository, type Repository } from '../../../git/repository.ts'
import { OverviewFeed } from '../../../state/overview-feed.ts'
import { loadRun } from '../../../state/run-store.ts'
import { describeError } from '../../../views/error.ts'

const TICK_MS = 300

/** Whether a run that was at work now wants a person. One that waits out a rate limit does not. */
async function calls({ id, repository, status, question }: OverviewRun): Promise<boolean> {
  if (question !== 'failure') return status === 'waiting' || status === 'finished'
  const [open] = (await loadRun(await openRepository(repository), id)).run.questions
  return open !== undefined && !retryTime(open)
}

/** What `watch` does behind its screen: keeps the overview current, and takes up saved answers. */
export class Watcher extends EventEmitter<{ overview: [now: Overview]; news: [text: string]; call: [] }> {
  overview?: Overview

  async keepWatch(here: Repository | undefined, signal: AbortSignal): Promise<void> {
    const feed = new OverviewFeed(here)
    const onTrouble = (error: unknown): void => void this.emit('news', describeError(error).trimEnd())
    const answers = new SavedAnswers((id) => this.emit('news', `Took the saved answer of ${id}.`), onTrouble)
    while (!signal.aborted) {
      try {
        for await (const overview of feed.changes()) {
          const running = new Set(this.overview?.runs.flatMap(({ id, status }) => (status === 'running' ? id : [])))
          this.overview = overview
          this.emit('overview', overview)
          const calling = await Promise.all(overview.runs.filter(({ id }) => running.has(id)).map(calls))
          if (calling.includes(true)) this.emit('call')
        }
        await answers.look(this.overview?.runs ?? [])
      } catch (error) {
        onTrouble(error)
      }
      await sleep(TICK_MS, undefined, { signal }).catch(() => {})
    }
  }
}
