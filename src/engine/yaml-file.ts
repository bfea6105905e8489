// The one YAML reader: limited in size and nesting, and able to say where each value was typed.
import {
  Composer,
  type CST,
  isAlias,
  isMap,
  isSeq,
  Lexer,
  LineCounter,
  type ParsedNode,
  Parser,
  type YAMLError,
} from 'yaml'
import { Refusal } from './refusal.ts'
import { byteLength } from './text.ts'

const MAX_YAML_BYTES = 1024 * 1024
const MAX_DEPTH = 64
/** The weight of a document with its aliases written out: its characters, and a fixed amount for each value. */
const MAX_WEIGHT = 4 * MAX_YAML_BYTES
const VALUE_WEIGHT = 64
const QUOTE_IT = 'If it is text, put it in quotes.'

export interface YamlScalar {
  kind: 'scalar'
  value: string | number | boolean | null
  /** Without quotes or escapes, and never converted: `4.10`, `007` and `null` stay as typed. */
  text: string
  /** Whether it was typed without quotes, `|` or `>`. */
  plain: boolean
}

export interface YamlEntry {
  keyOffset: number
  node: YamlNode
}

export type YamlNode = { offset: number; end: number } & (
  | YamlScalar
  | { kind: 'list'; items: YamlNode[] }
  | { kind: 'map'; entries: Map<string, YamlEntry> }
)

export interface YamlFile {
  text: string
  /** A null scalar when the file is empty. */
  root: YamlNode
  /** `name:line:column` */
  place(offset: number): string
}

type Fail = (offset: number, message: string) => never

/** Stops at deep nesting as it is met, before the recursive composer sees it. */
function* shallowTokens(text: string, lines: LineCounter, fail: Fail): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine)
  lines.addNewLine(0)
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme)
    if (parser.stack.length > MAX_DEPTH) fail(parser.offset, `This is nested more than ${MAX_DEPTH} levels deep.`)
  }
  yield* parser.end()
}

const nothingAt = (offset: number): YamlNode => ({
  kind: 'scalar',
  value: null,
  text: '',
  plain: true,
  offset,
  end: offset,
})

/** Resolves aliases and merge keys, which share their nodes, and weighs them as if they were written out. */
function locate(contents: ParsedNode | null, fail: Fail): YamlNode {
  const anchors = new Map<string, { node: YamlNode; weight: number }>()
  let weight = 0

  function visit(parsed: ParsedNode): YamlNode {
    const [offset, end] = parsed.range
    const before = weight
    if (parsed.tag && parsed.tag !== 'tag:yaml.org,2002:str')
      fail(offset, `YAML reads a leading ! as a tag. ${QUOTE_IT}`)
    const node = convert(parsed, offset, end)
    weight += VALUE_WEIGHT
    if (weight > MAX_WEIGHT) fail(offset, 'The file holds too many values, counting those that its aliases repeat.')
    if (parsed.anchor) anchors.set(parsed.anchor, { node, weight: weight - before })
    return node
  }

  function convert(parsed: ParsedNode, offset: number, end: number): YamlNode {
    if (isSeq(parsed)) return { kind: 'list', items: parsed.items.map(visit), offset, end }
    if (isMap(parsed)) return { kind: 'map', entries: entriesOf(parsed.items), offset, end }
    if (isAlias(parsed)) {
      const target = anchors.get(parsed.source) ?? fail(offset, `YAML reads a leading * as an alias. ${QUOTE_IT}`)
      weight += target.weight
      return target.node
    }
    const { source: text, type } = parsed
    const value = parsed.value as YamlScalar['value']
    weight += text.length
    return { kind: 'scalar', value, text, plain: type === 'PLAIN', offset, end }
  }

  function entriesOf(pairs: { key: ParsedNode; value: ParsedNode | null }[]): Map<string, YamlEntry> {
    const entries = new Map<string, YamlEntry>()
    for (const pair of pairs) {
      const key = visit(pair.key)
      if (key.kind !== 'scalar') return fail(key.offset, `YAML reads a leading { or [ as a collection. ${QUOTE_IT}`)
      if (entries.has(key.text)) fail(key.offset, `The key ${key.text} is given twice.`)
      entries.set(key.text, { keyOffset: key.offset, node: pair.value ? visit(pair.value) : nothingAt(key.end) })
    }
    const merged = entries.get('<<')?.node
    entries.delete('<<')
    for (const source of merged?.kind === 'list' ? merged.items : merged ? [merged] : []) {
      if (source.kind !== 'map') return fail(source.offset, 'Only mappings can be merged with <<.')
      for (const [key, entry] of source.entries) if (!entries.has(key)) entries.set(key, entry)
    }
    return entries
  }

  return contents ? visit(contents) : nothingAt(0)
}

/** The library's message, or the cause where it is a common one that the message hides. */
function explain({ code, message, pos: [offset] }: YAMLError, text: string): string {
  const [line = ''] = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1)
  if (line.startsWith('```')) return 'Remove the Markdown fence around it.'
  if (/^\s*\u00a0|[:-]\u00a0/.test(line)) return 'This line has a no-break space. Type a plain one in its place.'
  return `${message}.${code === 'BLOCK_AS_IMPLICIT_KEY' ? ` ${QUOTE_IT}` : ''}`
}

/** Reads one document, or throws a Refusal that starts with `name:line:column`. */
export function readYaml(name: string, saved: string): YamlFile {
  // YAML takes a lone carriage return for a line break, and the library does not.
  const text = saved.replace(/\r(?!\n)/g, '\n')
  const lines = new LineCounter()
  const place = (offset: number): string => {
    const { line, col } = lines.linePos(offset)
    return `${name}:${line || 1}:${col || 1}`
  }
  const fail: Fail = (offset, message) => {
    throw new Refusal(`${place(offset)}: ${message}`, `Mend ${name}, and try again.`)
  }
  if (byteLength(text) > MAX_YAML_BYTES) fail(0, 'The file is larger than 1 MiB.')

  // The library's own search for repeated keys is quadratic.
  const composer = new Composer({ schema: 'core', uniqueKeys: false })
  const [document, second] = composer.compose(shallowTokens(text, lines, fail), true, text.length)
  const [error] = document?.errors ?? []
  if (error) fail(error.pos[0], `This is not valid YAML: ${explain(error, text)}`)
  if (second?.contents && second.contents.range[0] < second.contents.range[1]) {
    fail(second.range[0], 'A second YAML document starts here, and a file may hold only one.')
  }
  return { text, root: locate(document?.contents ?? null, fail), place }
}
