import type { WriteStream } from 'node:tty'
import truncate from 'cli-truncate'
import picocolors from 'picocolors'
import stringWidth from 'string-width'
import wrapAnsi from 'wrap-ansi'
import { PLAIN, type Style } from './style.ts'

export function terminalStyle(stream: WriteStream): Style {
  const colours = picocolors.createColors(!process.env.NO_COLOR && process.env.TERM !== 'dumb')
  const width = (): number => stream.columns || 80
  return {
    get width() {
      return width()
    },
    paint: (colour, text) => text && colours[colour](text),
    measure: stringWidth,
    fit(line, cells = width()) {
      const cut = truncate(line, cells)
      // A wide character that straddles the limit is kept, and is one cell too many.
      return stringWidth(cut) > cells ? truncate(line, cells - 1) : cut
    },
    wrap: (text, margin = '') =>
      text
        .replaceAll('\t', '    ')
        .split('\n')
        .map((line) => {
          const inset = margin + line.slice(0, Math.min(line.search(/[^ ]|$/), 16))
          const room = Math.max(10, width() - inset.length)
          // Only lines that must break are touched, as breaking also closes up spaces.
          if (stringWidth(margin + line) <= width()) return PLAIN.wrap(line, margin)
          return PLAIN.wrap(wrapAnsi(line, room, { hard: true }), inset)
        })
        .join('\n'),
  }
}
