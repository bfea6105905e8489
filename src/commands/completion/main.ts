// `warpforge __complete WORD...`, where the last word is the one being typed.
import { writeFileSync } from 'node:fs'
import { readManifest } from '../support/manifest.ts'
import { WANTS_PATH } from './scripts.ts'
import { slotOf } from './slot.ts'
import { valuesFor } from './values.ts'

const UNPRINTABLE = /[\p{Cc}\p{Cf}]/gu

async function complete(words: string[]): Promise<void> {
  const { offers, wanted, given, prefix, typed } = slotOf(readManifest(), words)
  if (wanted === 'PATH') {
    process.exitCode = WANTS_PATH
    return
  }
  // Outside a repository, or with a broken file, there is only less to offer.
  const values = wanted ? await valuesFor(wanted, given).catch(() => []) : []
  const lines = [...offers, ...values]
    .filter(([value]) => value.startsWith(typed) && value.search(UNPRINTABLE) < 0)
    .map(([value, meaning]) => `${prefix}${value}\t${meaning.replace(UNPRINTABLE, ' ')}\n`)
  writeFileSync(1, lines.join(''))
}

void complete(process.argv.slice(3))
