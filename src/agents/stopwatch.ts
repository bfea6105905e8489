const TICK_MS = 100
/** When ticks are further apart than this, the machine slept or the process was stopped. */
const ASLEEP_MS = 1000

/** Counts the time for which this process was awake, from its creation. It never keeps the process alive. */
export class Stopwatch {
  private counted = 0
  private lastTick = 0
  private timer?: NodeJS.Timeout
  private stopped = false
  private readonly limit?: { ms: number; onReached: () => void }

  /** With a limit, it stops there and says so. */
  constructor(limit?: { ms: number; onReached: () => void }) {
    this.limit = limit
    this.resume()
  }

  get ms(): number {
    this.count()
    return Math.round(this.counted)
  }

  pause(): void {
    this.count()
    clearInterval(this.timer)
    this.timer = undefined
  }

  resume(): void {
    if (this.timer || this.stopped) return
    this.lastTick = performance.now()
    this.timer = setInterval(() => this.tick(), TICK_MS).unref()
  }

  reset(): void {
    this.count()
    this.counted = 0
  }

  /** Pauses for good, and gives the time. */
  stop(): number {
    this.pause()
    this.stopped = true
    return this.ms
  }

  private count(): void {
    if (!this.timer) return
    const now = performance.now()
    this.counted += now - this.lastTick > ASLEEP_MS ? TICK_MS : now - this.lastTick
    this.lastTick = now
  }

  private tick(): void {
    if (this.ms < (this.limit?.ms ?? Infinity)) return
    this.stop()
    this.limit?.onReached()
  }
}
