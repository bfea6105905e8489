import { setTimeout as sleep } from 'node:timers/promises'
import { Refusal } from '../engine/refusal.ts'
import { retryTime } from '../engine/run/draft.ts'
import { checkInPlace } from '../git/repository.ts'
import { noteRefusal, offerAnswerFile, readSavedAnswer, savedAnswerId } from '../state/answer-file.ts'
import { folderOf, hasFolder } from '../state/places.ts'
import { writeFolder } from '../state/run-folder.ts'
import { recordsStamp } from '../state/run-list.ts'
import { recordAnswer } from './answer.ts'
import type { RunHandle } from './run-handle.ts'

interface Options {
  wait: boolean
  wake(): void
  onRefusal(refusal: Refusal): void
  onLongWait(): void
}

interface Watch {
  since: number
  close(): Promise<void>
}

// Catches what a watcher cannot: a folder that was removed, a network drive, a clock that jumped in sleep.
const TICK_MS = 2_000
const LONG_WAIT_MS = 60_000
// An editor may write a file in several pieces.
const SETTLE_MS = 20

/** Keeps watch over an open question: for a saved answer.yaml, and for the time to retry a rate limit. */
export class Vigil {
  private readonly handle: RunHandle
  private readonly options: Options
  private watch?: Watch
  private refused?: string
  private ticked = false
  private stamp = ''

  constructor(handle: RunHandle, options: Options) {
    this.handle = handle
    this.options = options
  }

  /** Applies an answer if one is due. */
  async look(): Promise<void> {
    checkInPlace(this.handle.repo)
    if (this.ticked) await this.catchUp()
    const { repo, run } = this.handle
    const [question] = run.questions
    if (!question) return this.close()
    if (!hasFolder(repo, run)) await Promise.all([writeFolder(repo, this.handle.stored), this.close()])
    if ((await this.applySavedAnswer()) || !this.options.wait) return
    const retryAt = retryTime(question)
    if (retryAt && Date.now() >= retryAt) {
      return this.handle.record((now) =>
        now.questions[0]?.id === question.id ? [{ type: 'answered', answer: 'retry' }] : [],
      )
    }
    this.watch ??= await this.startWatch(folderOf(repo, run))
    if (Date.now() - this.watch.since > LONG_WAIT_MS) this.options.onLongWait()
  }

  async close(): Promise<void> {
    const { watch } = this
    this.watch = undefined
    await watch?.close()
  }

  /** Finds an event whose writer could not wake this process, and brings back a form that was deleted. */
  private async catchUp(): Promise<void> {
    const { handle, stamp } = this
    Object.assign(this, { ticked: false, stamp: recordsStamp(handle.repo) })
    if (this.stamp !== stamp) await handle.refresh()
    const { repo, run } = handle
    if (hasFolder(repo, run) && !savedAnswerId(repo, run)) offerAnswerFile(repo, run, false)
  }

  private async applySavedAnswer(): Promise<boolean> {
    const { repo, run } = this.handle
    const identify = (): string => `${run.questions[0]?.id} ${savedAnswerId(repo, run)}`
    const saved = identify()
    if (saved === this.refused) return false
    // Half a file is neither applied nor refused.
    const grows = (): Promise<boolean> => sleep(SETTLE_MS).then(() => identify() !== saved)
    try {
      const answer = readSavedAnswer(repo, run)
      if (!answer) return false
      if (await grows()) return await this.applySavedAnswer()
      await recordAnswer(this.handle, { ...answer, question: answer.question ?? run.questions[0]?.id })
      return true
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      if (await grows()) return this.applySavedAnswer()
      this.refused = saved
      noteRefusal(repo, run, error)
      this.options.onRefusal(error)
      return false
    }
  }

  private async startWatch(folder: string): Promise<Watch> {
    const { wake } = this.options
    const { watch } = await import('chokidar')
    const ignored = (path: string): boolean => path !== folder && !path.endsWith('answer.yaml')
    // Raw events too, as chokidar drops a change that closely follows another.
    const watcher = watch(folder, { depth: 0, ignored }).on('all', wake).on('raw', wake).on('error', wake)
    const tick = setInterval(() => {
      this.ticked = true
      wake()
    }, TICK_MS)
    return {
      since: Date.now(),
      close() {
        clearInterval(tick)
        return watcher.close()
      },
    }
  }
}
