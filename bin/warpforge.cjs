#!/usr/bin/env node
// The version and a shell's completions are answered before any command is loaded.
if (process.argv.length === 3 && process.argv[2] === '--version') {
  try {
    require('node:fs').writeSync(1, `${require('../package.json').version}\n`)
  } catch (error) {
    if (error.code !== 'EPIPE') throw error
  }
} else if (process.argv[2] === '__complete') {
  require('../dist/complete.cjs')
} else if (process.argv[2] === 'watch') {
  import('../dist/watch.mjs')
} else {
  require('../dist/main.cjs')
}
