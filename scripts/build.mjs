import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { build } from 'esbuild'
import { noticesFor } from './notices.mjs'

const root = join(import.meta.dirname, '..')
const dist = join(root, 'dist')
const commandsDir = join(root, 'src/commands')
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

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

const shared = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  minify: true,
  metafile: true,
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
}

rmSync(dist, { recursive: true, force: true })
const bundles = await Promise.all([
  build({
    ...shared,
    entryPoints: ['src/main.ts', 'src/generated.ts'],
    splitting: true,
    format: 'esm',
    // Ink asks for React's developer tools only while it is being developed.
    external: ['react-devtools-core'],
    define: { VERSION: JSON.stringify(version), 'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"' },
    // Bundled CommonJS packages call require() for Node's own modules.
    banner: { js: "import{createRequire as __require}from'node:module';const require=__require(import.meta.url);" },
    plugins: [commandTable],
  }),
  // Programs of their own. One CommonJS file starts faster than a graph of modules.
  build({
    ...shared,
    entryPoints: { complete: 'src/commands/completion/main.ts', 'demo-agent': 'src/commands/demo/agent.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    define: { 'import.meta.dirname': '__dirname' },
  }),
])

const generator = join(dist, 'generated.js')
for (const [name, data] of Object.entries(await (await import(pathToFileURL(generator))).generatedFiles())) {
  mkdirSync(dirname(join(dist, name)), { recursive: true })
  writeFileSync(join(dist, name), `${JSON.stringify(data, null, 2)}\n`)
}
rmSync(generator)

const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs).map((path) => join(root, path)))
writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), noticesFor(inputs))
