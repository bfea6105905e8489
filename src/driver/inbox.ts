/** Where steps and watchers leave word for the driver's loop. */
export class Inbox<T> {
  private readonly items: T[] = []
  private rung = false
  private answer = (): void => {}

  wake = (): void => {
    this.rung = true
    this.answer()
  }

  post = (item: T): void => {
    this.items.push(item)
    this.wake()
  }

  take(): T[] {
    return this.items.splice(0)
  }

  /** Resolves once anyone has rung since the last call. */
  async next(): Promise<void> {
    if (!this.rung) {
      await new Promise<void>((resolve) => {
        this.answer = resolve
      })
    }
    this.rung = false
  }
}
