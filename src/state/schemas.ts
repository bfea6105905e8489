// Editors find a schema by a relative path, which is the same in every clone and for every way of installing.
import { join } from 'node:path'
import { replaceFile } from './files.ts'

/** From `workflows/<id>.yaml`, `workspace.yaml` and `config.yaml` to the `schemas` folder beside them. */
const FROM_FILE = { workflow: '../schemas', workspace: './schemas', config: './schemas' }

export type SchemaKind = keyof typeof FROM_FILE

/** The first line of a file that we write. `writeSchemas` puts the schema where it points. */
export const schemaComment = (kind: SchemaKind): string =>
  `# yaml-language-server: $schema=${FROM_FILE[kind]}/${kind}.schema.json`

/** Fills `schemas/`, which git ignores, in a repository's `.warpforge` or in the user's directory. */
export async function writeSchemas(parent: string): Promise<void> {
  const { jsonSchemas } = await import('../engine/schemas.ts')
  replaceFile(join(parent, 'schemas/.gitignore'), '*\n')
  for (const [name, schema] of Object.entries(jsonSchemas())) {
    replaceFile(join(parent, 'schemas', name), `${JSON.stringify(schema, null, 2)}\n`)
  }
}
