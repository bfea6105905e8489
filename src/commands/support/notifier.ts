// Tells a person who has walked away that a run needs them, or has ended.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { RunHandle } from '../../driver/run-handle.ts'
import { retryTime } from '../../engine/run/draft.ts'
import { summarize } from '../../engine/run/summarize.ts'
import { firstBytes, oneLine } from '../../engine/text.ts'
import { homeOf, workdirOf } from '../../state/places.ts'
import { questionOf } from '../../state/run-details.ts'
import { safe } from '../../views/safe.ts'

const LIMIT_SECONDS = 60
const PARTING_MS = 300
// Small enough for any pipe to take at once, read or not.
const TEXT_BYTES = 1_000

/** Runs its arguments, and ends all that they started at the time limit, also when the driver has long left. */
const WITHIN_LIMIT = `exec 3<&0; sleep ${LIMIT_SECONDS} & timer=$!
("$@" <&3; code=$?; kill $timer; exit $code) & job=$!
wait $timer && kill -KILL 0; wait $job`

function desktopCommand(title: string, body: string): string[] | undefined {
  const { CI, DISPLAY, WAYLAND_DISPLAY } = process.env
  if (CI) return undefined
  if (process.platform === 'darwin') {
    const script = 'on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run'
    return ['osascript', '-e', script, title, body]
  }
  // The body is read as markup, after one round of backslash escapes.
  const text = body.replaceAll('\\', '\\\\').replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
  return DISPLAY || WAYLAND_DISPLAY ? ['notify-send', '--app-name=Warpforge', '--', title, text] : undefined
}

export class Notifier {
  private readonly handle: RunHandle
  private readonly wait: boolean
  private readonly warn: (text: string) => void
  private readonly sending: Promise<unknown>[] = []
  private told?: string

  constructor(handle: RunHandle, wait: boolean, warn: (text: string) => void) {
    this.handle = handle
    this.wait = wait
    this.warn = warn
    this.told = handle.run.questions[0]?.id
  }

  changed(): void {
    const { ending, questions } = this.handle.run
    const [question] = questions
    const news = ending ? 'the end' : question?.id
    if (news === this.told) return
    this.told = news
    const retriesUnasked = this.wait && question && retryTime(question)
    if (ending) this.send('finished', `ended: ${ending.outcome.replace('_', ' ')}`, ending.reason)
    else if (question && !retriesUnasked) this.send('waiting', 'needs you', question.text)
  }

  driverFailed(error: unknown): void {
    this.send('interrupted', 'needs you', error instanceof Error ? error.message : String(error))
  }

  /** Gives a quick command the time to finish, as a CI job would end it with the driver. */
  async close(): Promise<void> {
    const patience = new AbortController()
    Promise.all(this.sending).then(() => patience.abort())
    await sleep(PARTING_MS, undefined, patience).catch(() => {})
  }

  private send(event: 'waiting' | 'finished' | 'interrupted', headline: string, whole: string): void {
    const { repo, run } = this.handle
    const { notify } = run.spec.settings
    const { id, task, workflow, outcome } = summarize(run)
    const title = `Run ${id} ${headline}`
    const text = firstBytes(whole, TEXT_BYTES)
    if (!notify && process.stderr.isTTY) process.stderr.write('\x07')
    const command = notify ? ['sh', '-c', notify] : desktopCommand(title, safe(firstBytes(oneLine(text), 200)))
    if (!command) return

    const workdir = workdirOf(repo, run)
    const open = questionOf(repo, run)
    const question = open && { id: open.id, kind: open.kind, text, choices: open.choices, file: open.file }
    const child = spawn('sh', ['-c', WITHIN_LIMIT, 'sh', ...command], {
      cwd: homeOf(repo, run),
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    })
    const report = { event, id, task, workflow, status: event, outcome, question, workdir, title, text }
    child.stdin.on('error', () => {}).end(`${JSON.stringify(report)}\n`)
    child.unref()
    const ended = once(child, 'exit').catch(() => ['an error'])
    this.sending.push(
      ended.then(([code, signal]) => {
        if (notify && code !== 0) this.warn(`warning: The notify command ended with ${code ?? signal}.`)
      }),
    )
  }
}
