import { readdirSync, readlinkSync } from 'node:fs'

/** The live processes that work somewhere inside a folder. Linux only. */
export const processesIn = (folder) =>
  readdirSync('/proc').filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`).startsWith(folder)
    } catch {
      return false
    }
  })
