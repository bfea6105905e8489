const NAME = String.raw`\{\{\s*(\w+|stages\.[\w-]+\.output)\s*\}\}`
const PLACEHOLDER = new RegExp(NAME, 'g')
const SECTION_OR_PLACEHOLDER = new RegExp(String.raw`<(\w+)>\n${NAME}\n</\1>\n*|${NAME}`, 'g')

export const placeholdersIn = (template: string): { name: string; offset: number }[] =>
  [...template.matchAll(PLACEHOLDER)].map(({ 1: name = '', index }) => ({ name, offset: index }))

/** Sets material apart between tags that it cannot close. Nothing to quote gives no section. */
export function quote(tag: string, text: string | undefined): string {
  if (!text?.trim()) return ''
  const taken = new Set(text.toLowerCase().match(/<\/[\w-]+/g))
  let unique = tag
  for (let suffix = 2; taken.has(`</${unique}`); suffix++) unique = `${tag}-${suffix}`
  return `<${unique}>\n${text}\n</${unique}>`
}

/** Substitutes in one pass. A placeholder alone between a pair of tags is quoted; an unknown name stays as typed. */
export function render(template: string, values: ReadonlyMap<string, string>): string {
  const substitute = (typed: string, tag: string | undefined, quoted: string, bare: string): string => {
    const value = values.get(tag ? quoted : bare)
    if (value === undefined) return typed
    if (!tag) return value
    return value.trim() ? quote(tag, value) + typed.slice(typed.trimEnd().length) : ''
  }
  return template.replace(SECTION_OR_PLACEHOLDER, substitute).trim()
}
