import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { SavedAnswers } from '../../../driver/saved-answers.ts'
import type { Overview } from '../../../engine/run/overview.ts'
import type { Repository } from '../../../git/repository.ts'
import { OverviewFeed } from '../../../state/overview-feed.ts'
import { describeError } from '../../../views/error.ts'

const TICK_MS = 300

/** What `watch` does behind its screen: keeps the overview current, and takes up saved answers. */
export class Watcher extends EventEmitter<{ overview: [now: Overview]; news: [text: string] }> {
  overview?: Overview

  async keepWatch(here: Repository | undefined, signal: AbortSignal): Promise<void> {
    const feed = new OverviewFeed(here)
    const onTrouble = (error: unknown): void => void this.emit('news', describeError(error).trimEnd())
    const answers = new SavedAnswers((id) => this.emit('news', `Took the saved answer of ${id}.`), onTrouble)
    while (!signal.aborted) {
      try {
        for await (const overview of feed.changes()) {
          this.overview = overview
          this.emit('overview', overview)
        }
        await answers.look(this.overview?.runs ?? [])
      } catch (error) {
        onTrouble(error)
      }
      await sleep(TICK_MS, undefined, { signal }).catch(() => {})
    }
  }
}
