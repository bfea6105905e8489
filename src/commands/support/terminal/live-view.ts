// A driven run on a terminal: what has happened scrolls by, and below it is either what goes on now, or a prompt.
import { createLogUpdate } from 'log-update'
import { recordAnswer } from '../../../driver/answer.ts'
import type { RunHandle } from '../../../driver/run-handle.ts'
import type { Entry } from '../../../engine/run/journal.ts'
import type { Question } from '../../../engine/run/run.ts'
import { runningSteps } from '../../../engine/run/steps.ts'
import type { Activity } from '../../../engine/turn.ts'
import { entryText } from '../../../views/entry.ts'
import { describeError } from '../../../views/error.ts'
import { Action, FRAME_MS, liveFrame } from '../../../views/live.ts'
import { howToAnswer } from '../../../views/question.ts'
import { terminalStyle } from '../../../views/terminal-style.ts'
import { askForAnswer, presentQuestion } from './ask.ts'
import { Keyboard, ownsTerminal } from './keyboard.ts'
import { isNews, type Progress, questionToShow } from './progress.ts'
import { Prompts } from './prompts.ts'

export class LiveView implements Progress {
  private readonly handle: RunHandle
  private readonly wait: boolean
  private readonly style = terminalStyle(process.stderr)
  private readonly frame = createLogUpdate(process.stderr, { showCursor: true })
  private readonly keyboard?: Keyboard
  private readonly actions = new Map<string, Action>()
  /** Lines that wait for a prompt to get out of the way. */
  private readonly unsaid: string[] = []
  private prompt?: { question: string; cancel: AbortController; ended: Promise<void> }
  private presented?: string
  private timer?: NodeJS.Timeout
  private inFront = ownsTerminal()
  private closed = false

  constructor(handle: RunHandle, wait: boolean, interrupt: () => void) {
    this.handle = handle
    this.wait = wait
    this.keyboard = process.stdin.isTTY ? new Keyboard(interrupt, this.onSuspend) : undefined
    process.on('SIGCONT', this.onContinue)
  }

  changed(entries: Entry[]): void {
    const running = runningSteps(this.handle.run).map(({ id }) => id)
    for (const id of this.actions.keys()) if (!running.includes(id)) this.actions.delete(id)
    for (const id of running) if (!this.actions.has(id)) this.actions.set(id, new Action())
    const news = entries.filter((entry) => isNews(entry) && entry.type !== 'step_started')
    this.unsaid.push(...news.map((entry) => entryText(entry, this.style)))
    if (this.prompt?.question !== this.handle.run.questions[0]?.id) this.prompt?.cancel.abort()
    this.update()
  }

  activity(step: string, activity: Activity): void {
    this.actions.get(step)?.add(activity)
  }

  say(text: string): void {
    this.unsaid.push(this.style.wrap(text))
    this.prompt?.cancel.abort()
    this.update()
  }

  async close(): Promise<void> {
    this.closed = true
    process.off('SIGCONT', this.onContinue)
    this.prompt?.cancel.abort()
    await this.prompt?.ended
    this.update()
    this.keyboard?.release()
  }

  private readonly onSuspend = (): void => {
    this.inFront = false
    this.prompt?.cancel.abort()
    this.frame.clear()
  }

  /** The shell may have sent the job on in the background. */
  private readonly onContinue = (): void => {
    this.inFront = ownsTerminal()
    this.presented = undefined
    this.prompt?.cancel.abort()
    this.update()
  }

  private update(): void {
    clearTimeout(this.timer)
    if (this.prompt) return
    const { repo, run } = this.handle
    const question = this.wait && !this.closed ? run.questions[0] : undefined
    const keyboard = this.inFront && !this.closed ? this.keyboard : undefined
    const details = question && question.id !== this.presented && questionToShow(this.handle)
    if (details) {
      const elsewhere = `${keyboard ? 'From elsewhere' : 'Waiting'}: ${howToAnswer(run.id, details)}`
      this.unsaid.push(`\n${presentQuestion(repo, run, this.style)}\n\n${this.style.paint('dim', elsewhere)}\n`)
      this.presented = details.id
    }
    if (this.unsaid.length > 0 || this.closed) this.frame.clear()
    for (const text of this.unsaid.splice(0)) process.stderr.write(`${text}\n`)
    keyboard?.hold()
    if (question && question.id === this.presented && keyboard) this.ask(question)
    if (question || this.closed || run.ending || !this.inFront) return
    this.frame(liveFrame(run, this.actions, this.style))
    this.timer = setTimeout(() => this.update(), FRAME_MS)
  }

  private ask(question: Question): void {
    const cancel = new AbortController()
    const ended = askForAnswer(this.handle.run, question, new Prompts(this.style, cancel.signal))
      .then((answer) => {
        if (this.inFront) this.keyboard?.hold()
        return answer && recordAnswer(this.handle, answer)
      })
      .catch((error) => void this.unsaid.push(describeError(error)))
      .then(() => {
        this.prompt = undefined
        this.update()
      })
    this.prompt = { question: question.id, cancel, ended }
  }
}
