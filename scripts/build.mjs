import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { build } from 'rolldown'
import { noticesFor } from './notices.mjs'

const root = join(import.meta.dirname, '..')
const dist = join(root, 'dist')
const commandsDir = join(root, 'src/commands')
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
const commands = readdirSync(commandsDir).flatMap((file) => /(.*)\.ts$/.exec(file)?.[1] ?? [])

/** Makes these files in src/commands lazily loaded commands, named as they are typed. */
function commandTable(names) {
  const rows = names.map((name) => `'${name}': () => import(${JSON.stringify(join(commandsDir, `${name}.ts`))})`)
  return {
    name: 'command-table',
    resolveId: { filter: { id: /^warpforge:commands$/ }, handler: (id) => id },
    load: { filter: { id: /^warpforge:commands$/ }, handler: () => `export default { ${rows.join(', ')} }` },
  }
}

function bundle(name, entry, extension, plugins, output = {}) {
  return build({
    cwd: root,
    input: { [name]: join(root, entry) },
    platform: 'node',
    plugins,
    moduleTypes: { '.css': 'text' },
    // Ink asks for React's developer tools only while it is being developed.
    external: ['react-devtools-core'],
    // isomorphic-git deflates with web streams or with pako. Node's zlib spares it 50 ms and 12 MiB.
    resolve: { alias: { pako: join(root, 'scripts/pako.mjs') } },
    treeshake: {
      moduleSideEffects: [{ test: /node_modules\/(async-lock|crc-32|diff3|ignore)\//, sideEffects: false }],
    },
    transform: {
      target: 'node20',
      define: {
        VERSION: JSON.stringify(version),
        CompressionStream: 'undefined',
        'process.env.NODE_ENV': '"production"',
        'process.env.DEV': '"false"',
      },
    },
    checks: { pluginTimings: false },
    output: {
      dir: dist,
      format: extension === 'cjs' ? 'cjs' : 'esm',
      entryFileNames: `[name].${extension}`,
      chunkFileNames: `[name]-[hash].${extension}`,
      minify: true,
      ...output,
    },
  })
}

rmSync(dist, { recursive: true, force: true })
const generator = join(dist, 'generator')
await bundle('generated', 'src/generated.ts', 'mjs', [commandTable(commands)], { dir: generator })
const { generatedFiles, SHAPES } = await import(pathToFileURL(join(generator, 'generated.mjs')))
for (const [name, data] of Object.entries(await generatedFiles())) {
  mkdirSync(dirname(join(dist, name)), { recursive: true })
  writeFileSync(join(dist, name), `${JSON.stringify(data, null, 2)}\n`)
}
rmSync(generator, { recursive: true })

const shapes = {
  name: 'evaluated-shapes',
  load: { filter: { id: /engine\/shapes\.ts$/ }, handler: () => `export const SHAPES = ${JSON.stringify(SHAPES)}` },
}
// CommonJS loads in less time than modules do. Only the board cannot be, as Ink awaits at its top level.
const bundles = await Promise.all([
  bundle('main', 'src/main.ts', 'cjs', [shapes, commandTable(commands.filter((name) => name !== 'watch'))]),
  bundle('watch', 'src/main.ts', 'mjs', [shapes, commandTable(['watch'])]),
  bundle('complete', 'src/commands/completion/main.ts', 'cjs', [shapes]),
  bundle('demo-agent', 'src/commands/demo/agent.ts', 'cjs', []),
])

const inputs = bundles.flatMap(({ output }) => output.flatMap(({ moduleIds = [] }) => moduleIds))
writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), noticesFor(inputs))
