import { Box, Text, useInput, useStdout } from 'ink'
import { type ReactNode, useEffect, useMemo, useReducer, useRef } from 'react'
import type { Overview, OverviewRun } from '../engine/run/overview.ts'
import { NO_RUNS, outline, runLines } from './overview.ts'
import type { Style } from './style.ts'

export interface BoardAction {
  key: string
  label: string
  suits(run: OverviewRun): boolean
}

/** Where the person is on the board. It outlives the screen, which makes way for pagers and prompts. */
export interface Place {
  selected?: string
  index: number
  top: number
  archived: boolean
}

interface Props<Action> {
  overview?: Overview
  message: string
  actions: Action[]
  place: Place
  style: Style
  onAction(action: Action, run: OverviewRun): void
  onKey(): void
  onQuit(): void
}

const keyOf = ({ repository, id }: OverviewRun): string => `${repository}\0${id}`
const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value))

export function Board<Action extends BoardAction>(props: Props<Action>): ReactNode {
  const { overview, message, actions, style, onAction, onKey, onQuit } = props
  const { paint, fit, wrap } = style
  const { stdout } = useStdout()
  const place = useRef(props.place).current
  const [, redraw] = useReducer((count: number) => count + 1, 0)
  useEffect(() => {
    stdout.on('resize', redraw)
    return () => void stdout.off('resize', redraw)
  }, [stdout])

  const { archived } = place
  const { rows, runs, hidden } = useMemo(() => {
    const all = overview?.runs ?? []
    const shown = all.filter((run) => archived || !run.archived || run.status !== 'finished')
    const rows = outline({ runs: shown, unreadable: overview?.unreadable ?? [] }, style, Number.POSITIVE_INFINITY)
    return { rows, runs: rows.filter((row) => typeof row !== 'string'), hidden: all.length - shown.length }
  }, [overview, archived, style])

  const select = (index: number): OverviewRun | undefined => {
    place.index = clamp(index, 0, runs.length - 1)
    const run = runs[place.index]
    place.selected = run && keyOf(run)
    return run
  }
  // It is on the most urgent run until a key is pressed, and from then on stays with its run when others move.
  const found = runs.findIndex((run) => keyOf(run) === place.selected)
  const current = place.selected ? select(found < 0 ? place.index : found) : runs[0]

  const offered = actions.filter(({ suits }) => current && suits(current))
  const keys = [
    ...offered,
    ...(archived || hidden > 0 ? [{ key: 'z', label: archived ? 'hide archived' : `show archived (${hidden})` }] : []),
    { key: 'q', label: 'quit' },
  ].map(({ key, label }) => `${paint('bold', key)} ${paint('dim', label)}`.replaceAll(' ', '\u00a0'))
  const footer = [
    ...wrap(message).split('\n').slice(0, 4),
    ...wrap(keys.join('  ')).replaceAll('\u00a0', ' ').split('\n'),
  ]
  // One row stays free, as Ink clears the whole terminal for a frame that fills it.
  const height = Math.max(1, (stdout.rows || 24) - 1 - footer.length)
  const at = current ? rows.indexOf(current) : 0
  const lowest = current === runs.at(-1) ? Math.min(rows.length - height, at) : at + 1 - height
  place.top = clamp(clamp(place.top, lowest, Math.max(lowest, at - 2)), 0, Math.max(0, rows.length - height))

  useInput((typed, key) => {
    const step = Number(key.downArrow) - Number(key.upArrow) + height * (Number(key.pageDown) - Number(key.pageUp))
    const moves: Record<string, number> = { j: 1, k: -1, g: -runs.length, G: runs.length }
    onKey()
    if (key.ctrl) return typed === 'c' ? onQuit() : undefined
    // Keys that repeat quickly arrive together. Anything else that does is a paste, and is no command.
    for (const letter of /^[jk]+$/.test(typed) ? typed : [typed]) select(place.index + step + (moves[letter] ?? 0))
    if (typed === 'q') onQuit()
    if (typed === 'z') place.archived = !place.archived
    const run = runs[place.index]
    const action = actions.find((one) => one.key === (key.return ? 'Enter' : typed))
    if (run && action?.suits(run)) onAction(action, run)
    redraw()
  })

  const inView = rows.slice(place.top, place.top + height)
  const line = runLines(
    inView.filter((row) => typeof row !== 'string'),
    true,
    style,
  )
  const lines = inView.map((row) =>
    typeof row === 'string' ? row : `${row === current ? paint('cyan', '  ❯ ') : '    '}${line(row)}`,
  )
  if (rows.length === 0)
    lines.push(!overview ? 'Reading the runs' : hidden > 0 ? 'All runs are in archived groups.' : NO_RUNS)
  return (
    <Box flexDirection="column">
      <Box height={height}>
        <Text>{lines.map((text) => fit(text)).join('\n')}</Text>
      </Box>
      <Text>{footer.join('\n')}</Text>
    </Box>
  )
}
