// The build evaluates this file and bundles only its result, which spares each run the 50 ms that arktype takes to start.
import type { Type } from 'arktype'
import { userConfigSchema, workspaceSchema } from './config/schema.ts'
import type { ShapeOf } from './conform.ts'
import { version1Schema, version2Schema } from './workflow/schema.ts'

export function shapeOf<Definition extends Type>(definition: Definition): ShapeOf<Definition['infer']> {
  const { $schema, ...shape } = definition.toJsonSchema()
  return shape as ShapeOf<Definition['infer']>
}

export const SHAPES = {
  userConfig: shapeOf(userConfigSchema),
  workspace: shapeOf(workspaceSchema),
  version1: shapeOf(version1Schema),
  version2: shapeOf(version2Schema),
}
