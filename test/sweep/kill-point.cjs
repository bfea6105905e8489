// Preloaded into the CLI. Logs each process that it starts and each action that matches KILL_POINTS, and gets SIGKILL
// at the one numbered KILL_NUMBER.
const childProcess = require('node:child_process')
const fs = require('node:fs')

const { KILL_POINTS, KILL_NUMBER, KILL_LOG } = process.env
delete process.env.NODE_OPTIONS
const log = fs.openSync(KILL_LOG, 'w')
const points = new RegExp(KILL_POINTS)
let passed = 0

function reach(action) {
  if (!points.test(action)) return
  fs.writeSync(log, `point ${action.replaceAll('\n', ' ')}\n`)
  if (++passed === Number(KILL_NUMBER)) process.kill(process.pid, 'SIGKILL')
}

for (const name of ['writeFileSync', 'renameSync', 'rmSync', 'rmdirSync']) {
  const original = fs[name]
  fs[name] = (...args) => {
    reach(`before ${name} ${args[0]}`)
    return original(...args)
  }
}

const { spawn } = childProcess
childProcess.spawn = (program, ...rest) => {
  const command = [program, ...(Array.isArray(rest[0]) ? rest[0] : [])].join(' ')
  reach(`before ${command}`)
  const child = spawn(program, ...rest)
  fs.writeSync(log, `process ${child.pid}\n`)
  return child.on('exit', () => reach(`after ${command}`))
}
