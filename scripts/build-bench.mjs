// Each program of the benchmark becomes one file, so that no tool's agent pays for loading modules.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'rolldown'

const root = join(import.meta.dirname, '..')

for (const name of readdirSync(join(root, 'bench')).filter((file) => file.endsWith('.ts'))) {
  await build({
    input: join(root, 'bench', name),
    platform: 'node',
    external: /^[@a-z]/,
    output: { dir: join(root, '.cache/bench'), codeSplitting: false },
  })
}
