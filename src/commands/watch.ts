import { once } from 'node:events'
import { Command } from 'clipanion'
import { overviewAsList } from '../engine/run/overview.ts'
import { overviewText } from '../views/overview.ts'
import { canRedraw, PLAIN } from '../views/style.ts'
import { ReportingCommand } from './support/command.ts'
import { Watcher } from './support/terminal/watcher.ts'

export default class WatchCommand extends ReportingCommand {
  static override paths = [['watch']]
  static override usage = Command.Usage({
    category: 'Results',
    description: 'Open the board: the runs of all your repositories, to follow and to act on',
    details:
      'While it is open, saving the answer.yaml of a run that has no driver resumes that run. ' +
      'Without a terminal it prints the list whenever that changes; with --json, on one line each time.',
    examples: [['Open the board; q leaves it', '$0 watch']],
  })

  private async printChanges(watcher: Watcher, signal: AbortSignal): Promise<void> {
    let last: string | undefined
    watcher.on('news', (text) => this.tell(text))
    watcher.on('overview', (overview) => {
      const text = this.json ? JSON.stringify(overviewAsList(overview)) : `${overviewText(overview, true, PLAIN)}\n`
      if (text !== last) this.context.stdout.write(`${text}\n`)
      last = text
    })
    await once(signal, 'abort')
  }

  async perform(): Promise<undefined> {
    const stop = new AbortController()
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort())
    process.stdout.on('error', () => stop.abort())
    const interactive = !this.json && process.stdin.isTTY && canRedraw(process.stdout)
    const watcher = new Watcher()
    const [here, board] = await Promise.all([
      this.repository().catch(() => undefined),
      interactive ? import('./support/terminal/board-session.tsx') : undefined,
    ])
    const shown = board ? board.showBoard(watcher, stop.signal) : this.printChanges(watcher, stop.signal)
    await Promise.all([shown.finally(() => stop.abort()), watcher.keepWatch(here, stop.signal)])
  }
}
