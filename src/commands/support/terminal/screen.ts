const ENTER = '\x1b[?1049h\x1b[2J\x1b[H'
const LEAVE = '\x1b[?1049l'

const leave = (): void => void process.stdout.write(LEAVE)

/** Does the work on the terminal's alternate screen, so that what was on it before comes back afterwards. */
export async function onOwnScreen<T>(work: () => Promise<T>): Promise<T> {
  process.stdout.write(ENTER)
  process.once('exit', leave)
  try {
    return await work()
  } finally {
    process.off('exit', leave)
    leave()
  }
}
