import { stripVTControlCharacters } from 'node:util'

// biome-ignore lint/suspicious/noControlCharactersInRegex: plain ranges scan a long transcript many times faster
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g

/** Text from users, agents and files, with nothing left that a terminal would act on. */
export const safe = (text: string): string => stripVTControlCharacters(text).replace(CONTROLS, '')

function picture(control: string): string {
  const code = control.charCodeAt(0)
  return code < 0x20 ? String.fromCharCode(0x2400 + code) : `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`
}

/** As harmless, but hides nothing: for text that a person judges, such as a patch or a command to allow. */
export const visible = (text: string): string => text.replace(CONTROLS, picture)
