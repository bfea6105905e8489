// From located YAML to the data that an arktype definition describes.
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
  pattern?: string
  minimum?: number
  exclusiveMinimum?: number
}

export type ShapeOf<Data> = Shape & { infer?: Data }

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

/** Why a number of the right type does not do. */
function outOfRange(value: number, { type, minimum = -Infinity, exclusiveMinimum = -Infinity }: Shape): string | false {
  if (type === 'integer' && !Number.isInteger(value)) return 'must be an integer.'
  if (value <= exclusiveMinimum) return `must be more than ${exclusiveMinimum}.`
  return value < minimum && `must be at least ${minimum}.`
}

/** Gives the file's data if it fits. Null means absent unless the definition has it, and a number may be text. */
export function conform<Data>(problems: Problems, definition: ShapeOf<Data>, policy: KeyPolicy): Data | undefined {
  let fits = true
  function refuse(path: KeyPath, predicate: string): undefined {
    fits = false
    problems.error(path, predicate)
  }

  function readMap(node: YamlNode, shape: Shape, path: KeyPath): object {
    const known = new Map(Object.entries(shape.properties ?? {}))
    const anyKey = typeof shape.additionalProperties === 'object' ? shape.additionalProperties : undefined
    const entries = (node.kind === 'map' ? [...node.entries] : []).flatMap(([key, entry]) => {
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
    const data = Object.fromEntries(entries)
    for (const key of shape.required ?? []) if (!Object.hasOwn(data, key)) refuse([...path, key], 'is missing.')
    return data
  }

  function read(node: YamlNode, shape: Shape, path: KeyPath): unknown {
    const [map, list, text] = ['object', 'array', 'string'].map((kind) => branch(shape, kind))
    if (node.kind === 'map' && map) return readMap(node, map, path)
    if (node.kind === 'list' && list) return node.items.map((item, i) => read(item, list.items ?? {}, [...path, i]))
    if (node.kind === 'scalar') {
      const { value } = node
      if (value === null && branch(shape, 'null')) return null
      if (value === null && shape.type === 'object') return readMap(node, shape, path)
      if (typeof value === 'boolean' && branch(shape, 'boolean')) return value
      const number = Number.isFinite(value) && (branch(shape, 'number') ?? branch(shape, 'integer'))
      const fault = number && outOfRange(Number(value), number)
      if (number) return fault ? refuse(path, fault) : value
      const textual = typeof value === 'string' || typeof value === 'number'
      if (textual && text && node.text.includes('\0')) return refuse(path, 'holds a NUL character.')
      if (textual && text?.pattern && !new RegExp(text.pattern).test(node.text))
        return refuse(path, 'must not be blank.')
      if (textual && text && (!text.enum || text.enum.includes(value))) return node.text
    }
    return refuse(path, mismatch(node, shape))
  }

  const data = read(problems.file.root, definition, [])
  return fits ? (data as Data) : undefined
}
