// Preloaded into the CLI: SIGKILL just before it renames or removes a path that matches KILL_AT.
const fs = require('node:fs')

for (const name of ['renameSync', 'rmSync']) {
  const original = fs[name]
  fs[name] = (...args) => {
    if (new RegExp(process.env.KILL_AT).test(`${name} ${args[0]}`)) process.kill(process.pid, 'SIGKILL')
    return original(...args)
  }
}
