// Names for scratch files and refs that say whose they are, so that those of a killed process can be cleared away.
import { createHash, randomBytes } from 'node:crypto'
import { hostname } from 'node:os'

const MACHINE = createHash('sha1').update(hostname()).digest('hex').slice(0, 8)
const OWNER = new RegExp(`(?:^|/)${MACHINE}-(\\d+)-`)

export const scratchName = (): string => `${MACHINE}-${process.pid}-${randomBytes(6).toString('hex')}`

/** Whether a path or ref has a scratch name in it whose process has ended. */
export function isLeftover(name: string): boolean {
  const pid = OWNER.exec(name)?.[1]
  try {
    if (pid) process.kill(Number(pid), 0)
    return false
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH'
  }
}
