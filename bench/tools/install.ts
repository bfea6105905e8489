import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export const npm = (...args: string[]): string =>
  execFileSync('npm', [...args, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'], {
    encoding: 'utf8',
  })

/** Installs a peer in a folder of its own, unless it is there already. Gives that folder's node_modules. */
export function installPeer(folder: string, name: string, version: string): string {
  const modules = join(folder, name, 'node_modules')
  const manifest = join(modules, name, 'package.json')
  if (!existsSync(manifest) || JSON.parse(readFileSync(manifest, 'utf8')).version !== version) {
    console.error(`Installing ${name} ${version} in ${folder}`)
    npm('install', '--prefix', join(folder, name), '--save-exact', `${name}@${version}`)
  }
  return modules
}
