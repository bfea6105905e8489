interface ProcessRow {
  pid: number
  parent: number
  group: number
  /** With the pid, tells a process from a later one that was given the same pid. */
  identity: string
  environment: () => string
}

/**
 * Ends every process that has one of `marks` in its environment or is in one of `groups`, and all their descendants: SIGTERM
 * first, SIGKILL after half a second. A mark finds those that left their group or lost their parent.
 *
 * The watchdog runs this function from its source text, so it must use nothing from outside itself.
 */
export async function endFamily(marks: string[], groups: number[]): Promise<void> {
  const GRACE_MS = 500
  const GIVE_UP_MS = 3000
  const { readdirSync, readFileSync } = process.getBuiltinModule('node:fs')

  function readProc(pid: string, file: string): string {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'utf8')
    } catch {
      return '' // It has ended, or is another user's.
    }
  }

  // Most processes are older than this one. They cannot be family, and are read only once.
  const elders = new Set<string>()

  function linuxProcesses(): ProcessRow[] {
    const fieldsOf = (pid: string): string[] => (readProc(pid, 'stat').split(') ').at(-1) ?? '').split(' ')
    const ownStart = Number(fieldsOf('self')[19])
    return readdirSync('/proc').flatMap((pid) => {
      const { 0: state, 1: parent, 2: group, 19: start } = /^\d/.test(pid) && !elders.has(pid) ? fieldsOf(pid) : []
      if (Number(start) < ownStart) elders.add(pid)
      if (!start || state === 'Z' || elders.has(pid)) return []
      const environment = (): string => readProc(pid, 'environ')
      return {
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
        identity: `${pid} ${start}`,
        environment,
      }
    })
  }

  function macProcesses(): ProcessRow[] {
    const { spawnSync } = process.getBuiltinModule('node:child_process')
    const columns = 'pid=,ppid=,pgid=,stat=,lstart=,command='
    const { stdout } = spawnSync('/bin/ps', ['-AEww', '-o', columns], { encoding: 'utf8', maxBuffer: 2 ** 28 })
    return [...(stdout ?? '').matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +((?:\S+ +){5})(.*)/gm)].map(
      ([, pid, parent, group, start, rest]) => ({
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
        identity: `${pid} ${start}`,
        environment: () => rest ?? '',
      }),
    )
  }

  const signalled = new Set<string>()
  const isMarked = (environment: string): boolean => marks.some((mark) => environment.includes(mark))

  function members(): Set<ProcessRow> {
    const all = process.platform === 'linux' ? linuxProcesses() : macProcesses()
    const others = all.filter(({ pid }) => pid !== process.pid)
    const found = new Set(
      others.filter((row) => signalled.has(row.identity) || groups.includes(row.group) || isMarked(row.environment())),
    )
    for (const { pid } of found) for (const row of others) if (row.parent === pid) found.add(row)
    return found
  }

  const began = performance.now()
  for (let found = members(); found.size > 0; found = members()) {
    const waited = performance.now() - began
    for (const { pid, identity } of found) {
      try {
        if (waited > GRACE_MS) process.kill(pid, 'SIGKILL')
        else if (!signalled.has(identity)) process.kill(pid, 'SIGTERM')
      } catch {
        // It has just ended, or runs as another user.
      }
      signalled.add(identity)
    }
    if (waited > GIVE_UP_MS) return
    await new Promise((resolve) => setTimeout(resolve, Math.min(3 + waited / 2, 50)))
  }
}
