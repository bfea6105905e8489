// Run by the build, which writes these files into dist/.
import commands from 'warpforge:commands'
import { describeCommand } from './commands/support/describe.ts'
import { jsonSchemas } from './engine/schemas.ts'

export { SHAPES } from './engine/shapes.ts'

export async function generatedFiles(): Promise<Record<string, unknown>> {
  const loaded = await Promise.all(Object.values(commands).map((load) => load()))
  return {
    'commands.json': loaded.flatMap(({ default: command }) => describeCommand(command) ?? []),
    ...Object.fromEntries(Object.entries(jsonSchemas()).map(([name, schema]) => [`schemas/${name}`, schema])),
  }
}
