#!/usr/bin/env node
// CommonJS, so that the version and a shell's completions are answered before the module loader even starts.
if (process.argv.length === 3 && process.argv[2] === '--version') {
  try {
    require('node:fs').writeSync(1, `${require('../package.json').version}\n`)
  } catch (error) {
    if (error.code !== 'EPIPE') throw error
  }
} else if (process.argv[2] === '__complete') {
  require('../dist/complete.cjs')
} else {
  import('../dist/main.js')
}
