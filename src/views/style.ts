// How text is laid out: plainly for pipes and files, or with colour and within the width of a terminal.
import type { WriteStream } from 'node:tty'

export type Colour = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan' | 'inverse'

export interface Style {
  readonly width: number
  paint(colour: Colour, text: string): string
  /** In terminal cells. */
  measure(text: string): number
  /** Cuts a line to the width, or to this many cells. */
  fit(line: string, width?: number): string
  /** Puts `margin` before each line, and breaks those that are too long. */
  wrap(text: string, margin?: string): string
}

export const PLAIN: Style = {
  width: Number.POSITIVE_INFINITY,
  paint: (_, text) => text,
  measure: (text) => text.length,
  fit: (line) => line,
  wrap: (text, margin = '') => text.replace(/^(?=.)/gm, margin),
}

export const styleOf = async (stream: WriteStream): Promise<Style> =>
  stream.isTTY ? (await import('./terminal-style.ts')).terminalStyle(stream) : PLAIN

export const pad = (text: string, width: number, { measure }: Style): string =>
  text + ' '.repeat(Math.max(0, width - measure(text)))

/** Whether a view may be redrawn in place. CI logs keep every frame, even where they pass for a terminal. */
export const canRedraw = ({ isTTY }: WriteStream): boolean => isTTY && process.env.TERM !== 'dumb' && !process.env.CI
