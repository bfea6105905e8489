#!/usr/bin/env node
// CommonJS, and answered before any import, so that asking for the version costs no more than starting Node.
if (process.argv.length === 3 && process.argv[2] === '--version') {
  require('node:fs').writeSync(1, `${require('../package.json').version}\n`)
} else {
  import('../dist/main.js')
}
