import { conform, type KeyPolicy } from '../conform.ts'
import { Problems } from '../problems.ts'
import { Refusal } from '../refusal.ts'
import { SHAPES } from '../shapes.ts'
import { readYaml } from '../yaml-file.ts'
import { type Limits, readDuration, readLimits } from './limits.ts'
import type { ConfigDocument } from './schema.ts'

/** What one configuration file sets. */
export type Config = Omit<ConfigDocument, 'budget'> & Limits & { turnTimeoutMs?: number; checkTimeoutMs?: number }

/** A workspace file is shared with the desktop app, so only what looks like a slip is reported. */
const slipsOnly: KeyPolicy = ({ suggestion }) => (suggestion ? 'warning' : undefined)

/** Throws a Refusal with every error. */
export function parseConfig(
  kind: 'user' | 'workspace',
  name: string,
  text: string,
): { config: Config; warnings: string[] } {
  const problems = new Problems(readYaml(name, text))
  const document =
    kind === 'user'
      ? conform(problems, SHAPES.userConfig, () => 'warning')
      : conform(problems, SHAPES.workspace, slipsOnly)
  const config = document && {
    ...document,
    ...readLimits(problems, document),
    turnTimeoutMs: readDuration(problems, ['turn_timeout'], document.turn_timeout),
    checkTimeoutMs: readDuration(problems, ['check_timeout'], document.check_timeout),
  }
  if (!config || problems.failed) throw new Refusal(problems.list('error').join('\n'), `Mend ${name}, and try again.`)
  return { config, warnings: problems.list('warning') }
}
