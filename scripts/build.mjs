import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'

const root = join(import.meta.dirname, '..')
const commandsDir = join(root, 'src/commands')

/** Makes every file in src/commands a lazily loaded command, named as it is typed. */
const commandTable = {
  name: 'command-table',
  setup(bundler) {
    bundler.onResolve({ filter: /^warpforge:commands$/ }, ({ path }) => ({ path, namespace: 'table' }))
    bundler.onLoad({ filter: /./, namespace: 'table' }, () => {
      const rows = readdirSync(commandsDir)
        .filter((file) => file.endsWith('.ts'))
        .map((file) => `'${file.slice(0, -3)}': () => import('./${file}')`)
      return { contents: `export default { ${rows.join(', ')} }`, resolveDir: commandsDir }
    })
  },
}

rmSync(join(root, 'dist'), { recursive: true, force: true })
await build({
  entryPoints: [join(root, 'src/main.ts')],
  outdir: join(root, 'dist'),
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  define: { VERSION: JSON.stringify(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).version) },
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: { js: "import{createRequire as __require}from'node:module';const require=__require(import.meta.url);" },
  plugins: [commandTable],
  logLevel: 'warning',
})
