// A file that may be committed names its schema by a relative path, which is the same in every clone.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { replaceFile } from './files.ts'
import { packagedPath } from './packaged.ts'

const FOLDERS = {
  workflow: () => '../schemas',
  workspace: () => './schemas',
  // Git ignores an answer.yaml, so it can point into the installed package.
  answer: () => pathToFileURL(packagedPath('schemas')).href,
}

/** The first line of a file that we write. */
export const schemaComment = (kind: keyof typeof FOLDERS): string =>
  `# yaml-language-server: $schema=${FOLDERS[kind]()}/${kind}.schema.json`

/** Fills `schemas/`, which git ignores, in a repository's `.warpforge`. */
export function writeSchemas(parent: string): void {
  replaceFile(join(parent, 'schemas/.gitignore'), '*\n')
  for (const name of readdirSync(packagedPath('schemas'))) {
    replaceFile(join(parent, 'schemas', name), readFileSync(packagedPath('schemas', name), 'utf8'))
  }
}
