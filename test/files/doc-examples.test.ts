// A YAML example says what it is in a comment on its first line, such as `# .warpforge/workspace.yaml`.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { z } from 'zod'
import { parseConfig } from '../../src/engine/config/parse.ts'
import { jsonSchemas } from '../../src/engine/schemas.ts'
import { BUILT_INS } from '../../src/engine/workflow/built-ins.ts'
import { parseWorkflow } from '../../src/engine/workflow/parse.ts'
import { PROJECT } from '../support/paths.ts'

const pages = ['README.md', ...readdirSync(join(PROJECT, 'docs')).map((name) => `docs/${name}`)]
const examples = pages
  .filter((page) => page.endsWith('.md') && existsSync(join(PROJECT, page)))
  .flatMap((page) =>
    [...readFileSync(join(PROJECT, page), 'utf8').matchAll(/^```ya?ml\n(.*?)^```/gms)].map(([, text]) => {
      const [, kind] = /^# \S*\.warpforge\/(workflow|workspace|config)/.exec(text) ?? []
      return { page, text, kind, title: text.split('\n')[0] }
    }),
  )

const schemas = JSON.parse(JSON.stringify(jsonSchemas()))
const fitsSchema = (kind, text) => z.fromJSONSchema(schemas[`${kind}.schema.json`]).safeParse(parse(text)).success

test.each(examples.filter(({ kind }) => kind))('$page: $title is valid', ({ page, text, kind }) => {
  const parsed =
    kind === 'workflow'
      ? parseWorkflow('example', page, text, { checks: ['npm test'], test: 'npm test' })
      : parseConfig(kind === 'config' ? 'user' : 'workspace', page, text)
  expect([...(parsed.errors ?? []), ...parsed.warnings]).toEqual([])
  expect(fitsSchema(kind, text)).toBe(true)
})

test('no example of a workflow or a configuration lacks its first line', () => {
  const ours = /^(version|stages|review|implement|agent|agentTemplates|checks|allow|permissions):/m
  expect(examples.filter(({ kind, text }) => !kind && ours.test(text) && !/^jobs:/m.test(text))).toEqual([])
})

test("the editors' schema takes every built-in, and marks mistakes", () => {
  for (const text of BUILT_INS.values()) expect(fitsSchema('workflow', text())).toBe(true)
  const mistakes = [
    'description: No name',
    'name: W\nreveiw:',
    'name: W\nreview: { on_limit: never }',
    'version: 2\nname: W',
  ]
  expect(mistakes.filter((text) => fitsSchema('workflow', text))).toEqual([])
})
