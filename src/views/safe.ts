import { stripVTControlCharacters } from 'node:util'

const CONTROLS = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu

/** Text from users, agents and files, with nothing left that a terminal would act on. */
export const safe = (text: string): string => stripVTControlCharacters(text).replace(CONTROLS, '')
