import fc from 'fast-check'
import { expect, test } from 'vitest'
import { userConfigSchema, workspaceSchema } from '../../src/engine/config/schema.ts'
import { conform } from '../../src/engine/conform.ts'
import { Problems } from '../../src/engine/problems.ts'
import { shapeOf } from '../../src/engine/shapes.ts'
import { version1Schema, version2Schema } from '../../src/engine/workflow/schema.ts'
import { readYaml } from '../../src/engine/yaml-file.ts'

const odd = fc.constantFrom(null, '', ' ', 'text', 0, -1, 1.5, 2, true, [], {})

/** Data that is mostly of a shape, and now and then not. */
function nearly(shape) {
  if (shape.anyOf) return fc.oneof(...shape.anyOf.map(nearly))
  const keys = Object.entries(shape.properties ?? { any: shape.additionalProperties ?? {} })
  const kinds = {
    object: () => fc.record(Object.fromEntries(keys.map(([key, inner]) => [key, nearly(inner)])), { requiredKeys: [] }),
    array: () => fc.array(nearly(shape.items), { maxLength: 2 }),
    string: () => fc.constantFrom(...(shape.enum ?? ['text'])),
    boolean: () => fc.boolean(),
  }
  return fc.oneof({ arbitrary: kinds[shape.type]?.() ?? fc.constant(1), weight: 15 }, { arbitrary: odd, weight: 1 })
}

test.each(Object.entries({ userConfigSchema, workspaceSchema, version1Schema, version2Schema }))(
  'whatever is read as %s, arktype allows',
  (_, definition) => {
    const shape = shapeOf(definition)
    const verdicts = new Set()
    const judge = (typed) => {
      // The version chooses the definition, so it is right by now.
      const data = { ...typed, ...(shape.properties.version && { version: shape.properties.version.const }) }
      const read = conform(new Problems(readYaml('file', JSON.stringify(data))), shape, () => undefined)
      verdicts.add(read ? definition.allows(read) : 'refused')
    }
    for (const typed of fc.sample(nearly(shape), { seed: 1, numRuns: 1000 })) judge(typed)
    expect(verdicts).toEqual(new Set([true, 'refused']))
  },
)
