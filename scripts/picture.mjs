// Draws docs/demo.svg from what `warpforge demo` prints in a real terminal. Needs tmux and a build.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import stringWidth from 'string-width'

const root = join(import.meta.dirname, '..')
const [COLUMNS, CELL, LINE, MARGIN] = [96, 8.4, 19, 18]
const COLOURS = { 31: '#ff7b72', 32: '#56d364', 33: '#e3b341', 36: '#76e3ea' }

async function captureDemo() {
  const dir = mkdtempSync(join(tmpdir(), 'warpforge-picture-'))
  const env = { PATH: process.env.PATH, HOME: dir, TMPDIR: dir, LANG: 'C.UTF-8' }
  const tmux = (...args) =>
    execFileSync('tmux', ['-u', '-S', join(dir, 'tmux'), ...args], { cwd: root, env }).toString()
  tmux('new-session', '-d', '-x', `${COLUMNS}`, '-y', '100', 'node bin/warpforge.cjs demo; sleep 60')
  try {
    while (!tmux('capture-pane', '-p').includes('Look around')) await sleep(200)
    return tmux('capture-pane', '-p', '-e')
  } finally {
    tmux('kill-server')
    rmSync(dir, { recursive: true, force: true })
  }
}

const pen = {}

function applyCodes(codes) {
  for (const code of codes.split(';').map(Number)) {
    if (code === 0 || code === 22) Object.assign(pen, { bold: false, dim: false })
    if (code === 0 || code === 39 || code in COLOURS) pen.fill = COLOURS[code]
    if (code === 1) pen.bold = true
    if (code === 2) pen.dim = true
  }
}

/** Each word is put at its cell, so the columns line up in any font. */
function drawLine(line, row) {
  let column = 0
  const spans = line.split('\x1b[').flatMap((piece, i) => {
    const [, codes, text] = i === 0 ? [] : /^([\d;]*)m(.*)/.exec(piece)
    if (i > 0) applyCodes(codes)
    const look = `${pen.fill ? ` fill="${pen.fill}"` : ''}${pen.bold ? ' font-weight="bold"' : ''}${pen.dim ? ' fill-opacity=".6"' : ''}`
    return (text ?? piece).split(/( +)/).flatMap((word) => {
      const x = (MARGIN + column * CELL).toFixed(1)
      column += stringWidth(word)
      return word.trim()
        ? `<tspan x="${x}"${look}>${word.replace(/[<>&]/g, (c) => `&#${c.charCodeAt(0)};`)}</tspan>`
        : []
    })
  })
  return spans.length > 0 ? [`<text y="${MARGIN + 14 + row * LINE}">${spans.join(' ')}</text>`] : []
}

const screen = (await captureDemo()).split('\n')
const rowOf = (start) => screen.findIndex((line) => stripVTControlCharacters(line).startsWith(start))
const lines = screen.slice(rowOf('$ warpforge run'), rowOf('Look around') - 1)
const [width, height] = [Math.ceil(COLUMNS * CELL + 2 * MARGIN), lines.length * LINE + 2 * MARGIN]
const svg = [
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">`,
  '<title>A run of warpforge demo, with scripted agents</title>',
  '<rect width="100%" height="100%" rx="8" fill="#0d1117"/>',
  `<g fill="#e6edf3" font-size="14" font-family="Menlo, 'DejaVu Sans Mono', Consolas, monospace">`,
  ...lines.flatMap(drawLine),
  '</g></svg>\n',
]
writeFileSync(join(root, 'docs/demo.svg'), svg.join('\n'))
