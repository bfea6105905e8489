// Shows the board, and takes it down while an action needs the terminal.
import { render } from 'ink'
import type { OverviewRun } from '../../../engine/run/overview.ts'
import { openRepository } from '../../../git/repository.ts'
import { Board, type Place } from '../../../views/board.tsx'
import { describeError } from '../../../views/error.ts'
import { safe } from '../../../views/safe.ts'
import { terminalStyle } from '../../../views/terminal-style.ts'
import { ACTIONS, type Action } from './board-actions.ts'
import { Prompts } from './prompts.ts'
import { onOwnScreen } from './screen.ts'
import type { Watcher } from './watcher.ts'

// Ages are shown in minutes.
const AGEING_MS = 30_000

type Wish = { action: Action; run: OverviewRun } | undefined

export async function showBoard(watcher: Watcher, signal: AbortSignal): Promise<void> {
  const style = terminalStyle(process.stdout)
  const place: Place = { index: 0, top: 0, archived: false }
  let message = ''
  let draw = (): void => {}
  let leave = (_: Wish): void => {}

  const say = (text = ''): void => {
    message = safe(text)
    draw()
  }
  const complain = (error: unknown): void => say(describeError(error).trimEnd())
  const perform = (action: Action, run: OverviewRun): Promise<void> =>
    openRepository(run.repository)
      .then((repo) => action.perform(run, { repo, style, prompts: new Prompts(style, signal) }))
      .then(say, complain)
  const board = () => (
    <Board
      {...{ overview: watcher.overview, message, actions: ACTIONS, place, style }}
      onAction={(action, run) => (action.quiet ? perform(action, run) : leave({ action, run }))}
      onKey={say}
      onQuit={() => leave(undefined)}
    />
  )
  async function untilWish(): Promise<Wish> {
    const app = render(board(), { exitOnCtrlC: false, patchConsole: false })
    const ended = app.waitUntilExit()
    draw = () => app.rerender(board())
    const wish = await new Promise<Wish>((resolve, reject) => {
      leave = resolve
      ended.catch(reject)
    })
    draw = () => {}
    app.unmount()
    await ended
    return wish
  }

  watcher.on('news', say).on('overview', () => draw())
  // Background drivers have no terminal to ring on.
  watcher.on('call', () => process.stdout.write('\x07'))
  signal.addEventListener('abort', () => leave(undefined))
  setInterval(() => draw(), AGEING_MS).unref()
  while (!signal.aborted) {
    const wish = await onOwnScreen(untilWish)
    if (!wish) return
    await perform(wish.action, wish.run)
  }
}
