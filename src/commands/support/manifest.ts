import { readFileSync } from 'node:fs'
import { packagedPath } from '../../state/packaged.ts'
import type { CommandInfo } from '../../views/command-info.ts'

/** Every command as the build described it, so that help and completion load none of them. */
export const readManifest = (): CommandInfo[] => JSON.parse(readFileSync(packagedPath('commands.json'), 'utf8'))

/** The command that these words start with. */
export const commandTyped = (manifest: CommandInfo[], words: string[]): CommandInfo | undefined =>
  manifest.findLast(({ path }) => path.every((word, i) => word === words[i]))

/** The commands whose names go on from these words. */
export const commandsUnder = (manifest: CommandInfo[], words: string[]): CommandInfo[] =>
  manifest.filter(({ path }) => path.length > words.length && words.every((word, i) => word === path[i]))
