// A file's name may be any bytes, so paths are held with one character for each byte.

/** Such a path below a folder, as the file system takes it. */
export const under = (folder: string, path: string): Buffer =>
  Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(path, 'latin1')])

/** The input of git's `-z --stdin`. */
export const listed = (lines: string[]): Buffer => Buffer.from(lines.map((line) => `${line}\0`).join(''), 'latin1')

/** The lines of git's `-z` output. */
export const unlisted = (output: Buffer): string[] => output.toString('latin1').split('\0').slice(0, -1)
