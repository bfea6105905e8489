import { join } from 'node:path'

/** A file that the build puts in dist/, beside the code. */
export const packagedPath = (...names: string[]): string => join(import.meta.dirname, ...names)
