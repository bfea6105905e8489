// From located YAML to the data that an arktype definition describes.
import { type Type, type } from 'arktype'
import { type KeyPath, type Problems, shorten, spell } from './problems.ts'
import { didYouMean } from './suggest.ts'
import type { YamlNode } from './yaml-file.ts'

/** The part of JSON Schema that our definitions give. It tells which keys are known, and which values are text. */
export interface Shape {
  type?: string
  anyOf?: Shape[]
  enum?: unknown[]
  properties?: Record<string, Shape>
  additionalProperties?: Shape | boolean
  items?: Shape
  required?: string[]
}

export interface UnknownKey {
  key: string
  /** Of the mapping that holds it. */
  path: KeyPath
  /** " Did you mean x?", or nothing. */
  suggestion: string
}

export type KeyPolicy = (unknown: UnknownKey) => 'error' | 'warning' | undefined

const WORDS: Record<string, string> = {
  object: 'a mapping',
  array: 'a list',
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
}

const branches = (shape: Shape): Shape[] => shape.anyOf ?? [shape]
const branch = (shape: Shape, kind: string): Shape | undefined => branches(shape).find((one) => one.type === kind)
const isNull = (node: YamlNode): boolean => node.kind === 'scalar' && node.value === null

function mismatch(node: YamlNode, shape: Shape): string {
  const wanted = branches(shape).flatMap((one) => one.enum ?? WORDS[one.type ?? ''] ?? [])
  const typed =
    node.kind !== 'scalar'
      ? WORDS[node.kind === 'map' ? 'object' : 'array']
      : node.text
        ? `"${shorten(node.text)}"`
        : 'empty'
  const choices = branch(shape, 'string')?.enum?.map(String)
  let advice = ''
  if (choices) advice = node.kind === 'scalar' ? didYouMean(node.text.toLowerCase(), choices) : ''
  else if (branch(shape, 'string') && !isNull(node)) advice = ' If it is text, put it in quotes.'
  else if (branch(shape, 'array') && node.kind === 'scalar') advice = ' Put it between [ and ].'
  else if (node.kind === 'scalar' && !node.plain && /^([\d.]+|true|false)$/.test(node.text))
    advice = ' Remove the quotes.'
  return `must be ${wanted.join(' or ')}, not ${typed}.${advice}`
}

/** Gives the file's data if it fits. Null means absent unless the definition has it, and a number may be text. */
export function conform<Definition extends Type>(
  problems: Problems,
  definition: Definition,
  policy: KeyPolicy,
): Definition['infer'] | undefined {
  function readMap(node: YamlNode & { kind: 'map' }, shape: Shape, path: KeyPath): object {
    const known = new Map(Object.entries(shape.properties ?? {}))
    const anyKey = typeof shape.additionalProperties === 'object' ? shape.additionalProperties : undefined
    const entries = [...node.entries].flatMap(([key, entry]) => {
      const inner = known.get(key) ?? anyKey
      if (inner) {
        const absent = !anyKey && isNull(entry.node) && !branch(inner, 'null')
        return absent ? [] : [[key, read(entry.node, inner, [...path, key])]]
      }
      const suggestion = didYouMean(key.toLowerCase(), [...known.keys()])
      const level = policy({ key, path, suggestion })
      const where = path.length > 0 ? `in ${spell(path)}` : 'at the top level'
      if (level) problems.add(level, entry.keyOffset, `Unknown key "${shorten(key)}" ${where}.${suggestion}`)
      return []
    })
    return Object.fromEntries(entries)
  }

  function read(node: YamlNode, shape: Shape, path: KeyPath): unknown {
    const [map, list, text] = ['object', 'array', 'string'].map((kind) => branch(shape, kind))
    if (node.kind === 'map' && map) return readMap(node, map, path)
    if (node.kind === 'list' && list) return node.items.map((item, i) => read(item, list.items ?? {}, [...path, i]))
    if (node.kind === 'scalar') {
      const { value } = node
      if (value === null && branch(shape, 'null')) return null
      if (value === null && shape.type === 'object') return {}
      if (typeof value === 'boolean' && branch(shape, 'boolean')) return value
      if (Number.isFinite(value) && (branch(shape, 'number') || branch(shape, 'integer'))) return value
      const textual = typeof value === 'string' || typeof value === 'number'
      if (textual && text && node.text.includes('\0')) return problems.error(path, 'holds a NUL character.')
      if (textual && text && (!text.enum || text.enum.includes(value))) return node.text
    }
    return problems.error(path, mismatch(node, shape))
  }

  const data = definition(read(problems.file.root, definition.toJsonSchema() as Shape, []))
  if (!(data instanceof type.errors)) return data
  for (const { code, path, expected } of data) {
    const predicate =
      code === 'required' ? 'is missing.' : code === 'pattern' ? 'must not be blank.' : `must be ${expected}.`
    problems.error([...path] as KeyPath, predicate)
  }
  return undefined
}
