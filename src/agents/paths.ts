import { lstatSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path'

/** Without regard to case, since some file systems have none. */
const OFF_LIMITS = /^\.\.(\/|$)|(^|\/)(\.git|\.warpforge\/(runs|groups))(\/|$)/i

/** Where the system would take a path that need not exist yet. Throws on a dangling link. */
function physical(path: string): string {
  const exists = lstatSync(path, { throwIfNoEntry: false })
  return exists ? realpathSync.native(path) : join(physical(dirname(path)), basename(path))
}

/** Whether a path is in the working directory, and outside what belongs to git, runs and groups. */
export function isInside(cwd: string, path: string): boolean {
  if (/^(~|\w+:\/\/)/.test(path)) return false
  try {
    // `link/..` is one place to the system and another to a tool that tidies paths first, so both must be inside.
    const readings = [isAbsolute(path) ? path : `${cwd}/${path}`, resolve(cwd, path)]
    return readings.every((reading) => !OFF_LIMITS.test(relative(physical(cwd), physical(reading))))
  } catch {
    return false
  }
}
