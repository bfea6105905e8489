import type { Grant } from '../engine/config/grants.ts'

const INVISIBLE = /[\p{C}\p{Zl}\p{Zp}]/gu

/** A person decides on this text, so what a terminal would hide or act on is spelled out, not dropped. */
const spelledOut = (text: string): string =>
  text.replace(INVISIBLE, (character) =>
    character === '\n' ? '\\n' : `\\u{${character.codePointAt(0)?.toString(16)}}`,
  )

export function describeGrants(grants: Grant[]): string {
  const lines = grants.flatMap(({ file, key, value }, i) => [
    ...(file === grants[i - 1]?.file ? [] : [`  ${spelledOut(file)}`]),
    `    ${spelledOut(key)}: ${spelledOut(value)}`,
  ])
  return ["This repository's files ask to run commands or grant permissions:", ...lines].join('\n')
}
