// Builds from a bare checkout, which `npm test`, `npm run demo`, `npm pack` and `npm install -g` may all start from.
import { execFileSync } from 'node:child_process'
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'

const root = join(import.meta.dirname, '..')
const { npm_execpath, npm_config_global, npm_config_global_prefix, _PACOTE_NO_PREPARE_ } = process.env

const { devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
if (Object.keys(devDependencies).some((name) => !existsSync(join(root, 'node_modules', name)))) {
  // An outer `npm install -g` or `npm pack --dry-run` hands its settings down, and they must not apply here.
  const settings = ['--global=false', '--dry-run=false', '--prefix', root, '--include=dev', '--ignore-scripts']
  execFileSync(process.execPath, [npm_execpath, 'ci', ...settings, '--no-audit', '--no-fund'], { stdio: [0, 2, 2] })
}

await import('./build.mjs')

// While it installs globally from a git URL, npm links the package's place to this temporary clone, unpacks the
// package through the link, and deletes the clone. With a folder in place of the link, the package stays.
if (npm_config_global === 'true' && !_PACOTE_NO_PREPARE_ && basename(root).includes('git-clone')) {
  const place = join(npm_config_global_prefix, 'lib/node_modules/warpforge')
  if (existsSync(place) && lstatSync(place).isSymbolicLink() && realpathSync(place) === realpathSync(root)) {
    rmSync(place)
    mkdirSync(place)
  }
}
