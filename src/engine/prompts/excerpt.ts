import { byteLength, firstBytes, lastBytes } from '../text.ts'

const WHOLE_BYTES = 16 * 1024
const [HEAD_BYTES, TROUBLE_BYTES, TAIL_BYTES] = [2 * 1024, 8 * 1024, 6 * 1024]
const LINE_BYTES = 1024
const LINES_AFTER_TROUBLE = 8
const TROUBLE =
  /\b(fail(ed|ure|ing)?|error|panic(ked)?|exception|traceback|expected|not ok)\b|\w(Error|Exception)\b|[✗✖×●]/i
const ALL_WELL = /^\s*(ok\b|pass\b|[✓✔])/i

/** Keeps the useful part of a command's output as it streams by: its start, what reads like a failure, and its end. */
export class Excerpt {
  private head = ''
  private tail = ''
  private trouble = ''
  private line = ''
  private context = 0
  private bytes = 0

  add(text: string): void {
    this.bytes += byteLength(text)
    if (this.head.length < WHOLE_BYTES) this.head += text.slice(0, WHOLE_BYTES)
    this.tail = (this.tail + text).slice(-TAIL_BYTES)
    if (this.trouble.length >= TROUBLE_BYTES) return
    const lines = (this.line + text).split('\n').map((line) => line.slice(0, LINE_BYTES))
    this.line = lines.pop() ?? ''
    for (const line of lines) {
      if (TROUBLE.test(line) && !ALL_WELL.test(line)) this.context = LINES_AFTER_TROUBLE + 1
      if (this.context-- > 0) this.trouble += `${line}\n`
    }
  }

  /** `whole` says where all of the output is. */
  text(whole: string): string {
    if (this.bytes <= WHOLE_BYTES) return this.head.trimEnd()
    return [
      firstBytes(this.head, HEAD_BYTES),
      `[shortened from ${this.bytes} bytes; the whole output is in ${whole}]`,
      ...(this.trouble ? ['[lines that read like failures:]', firstBytes(this.trouble, TROUBLE_BYTES)] : []),
      '[the end:]',
      lastBytes(this.tail, TAIL_BYTES).trimEnd(),
    ].join('\n')
  }
}
