import { spawnSync } from 'node:child_process'

const CTRL_C = '\x03'
const CTRL_Z = '\x1a'

/** A job that was started with `&` would be stopped for touching the keyboard. */
export function ownsTerminal(): boolean {
  const { stdout, error } = spawnSync('ps', ['-o', 'stat=', '-p', `${process.pid}`], { encoding: 'utf8' })
  return Boolean(error) || !stdout || stdout.includes('+')
}

/** Swallows stray keys, which would else garble the view, or wait in line and answer the next question. */
export class Keyboard {
  private readonly onData: (keys: Buffer) => void
  private held = false

  constructor(onInterrupt: () => void, beforeSuspend: () => void) {
    this.onData = (keys) => {
      if (keys.includes(CTRL_C)) onInterrupt()
      if (!keys.includes(CTRL_Z)) return
      beforeSuspend()
      this.release()
      process.kill(0, 'SIGTSTP')
    }
    process.stdin.on('error', () => {})
  }

  /** A prompt lets go of the keyboard when it ends, so this is called again after each. */
  hold(): void {
    if (!this.held) process.stdin.prependListener('data', this.onData)
    this.held = true
    process.stdin.setRawMode(true).resume()
  }

  release(): void {
    if (this.held) process.stdin.off('data', this.onData).setRawMode(false).pause()
    this.held = false
  }
}
