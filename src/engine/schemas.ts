// JSON Schemas for editors, made from the definitions that the files are read with.
import { type } from 'arktype'
import type { Shape } from './conform.ts'
import { SHAPES, shapeOf } from './shapes.ts'

/** What an editor shows for a key, wherever it stands. */
const MEANINGS: Record<string, string> = {
  agent: 'The id of a known agent, or of an entry in agentTemplates.',
  agentTemplates: 'Your own agents by id. Each command runs through the shell and speaks ACP on stdio.',
  allow: 'Commands that agents may run unasked, besides the checks. * stands for any arguments.',
  answer: "One of the question's choices, or free text when an agent asks.",
  approval: 'A question that a person must answer with approve.',
  approve: 'Ask a person before the plan is implemented.',
  budget: 'The run asks when it reaches either limit.',
  changed: "Holds when the run's change touches one of these globs.",
  check_timeout: 'The longest that one command check may take. Default: 30m.',
  checks: 'What must pass, in this order. Put the cheap ones first.',
  context: 'The sections of the built-in reviewer prompt, in this order.',
  copy: 'Ignored files to copy into a new worktree, such as .env.',
  cost: 'In US dollars, as the agents report it.',
  edits: 'false lets the stage only read, side by side with other such stages.',
  expect: 'failure passes when the command fails. Default: success.',
  findings: 'With waive: the ids to waive. None means all.',
  fix: 'Who answers a failed check. By default, the agent that did the work.',
  focus: 'What this reviewer looks at most. It is {{focus}} in a custom prompt.',
  idle_timeout: 'An agent that is silent for this long has failed. Default: 10m.',
  max_rounds: 'Passes through the checks, from 1 to 5. Default: 3.',
  model: 'A model that this agent offers.',
  needs: 'The ids of the stages that come first. Default: the stage before.',
  note: 'Guidance for the agents, or the reason for a waiver.',
  notify: 'A command that gets each event as JSON.',
  on_limit: 'What happens when the rounds run out. Default: ask.',
  permissions: 'What happens when an agent wants something that is not allowed. Default: ask.',
  prompt: 'Replaces the built-in prompt. {{task_prompt}} is the task.',
  protect: 'Globs of files that this stage may not change.',
  question: 'The question that this answers. An answer to another one is never applied.',
  quorum: 'How many reviewers must give a verdict, if more than half.',
  ready: 'Nothing is sent while this is false.',
  reask: 'Whether a later round goes on in the same session. Default: same_session.',
  reviewers: '1 to 4 reviewers, who work side by side.',
  rounds: 'With extend: how many more rounds.',
  run: 'A shell command, run in the root of the working directory.',
  setup: 'A command to run first in a new worktree, such as npm ci.',
  test: 'The command that runs the tests. It is also one of the checks.',
  time: 'A duration, such as 2h.',
  timeout: 'A duration, such as 5m. Default: the configured check_timeout.',
  turn_timeout: 'The longest that one turn of an agent may take. Default: 2h.',
  use: 'Stands for all the configured checks, or for the test command.',
  when: 'Skip this unless every condition holds.',
}

/** answer.yaml is read without a validator, as a person waits for it, so its definition serves only editors. */
const answerSchema = type({
  'question?': 'string',
  'answer?': 'string',
  'rounds?': '1 <= number.integer <= 5',
  'agent?': 'string',
  'findings?': 'string[] | string',
  'note?': 'string',
  'ready?': 'boolean',
})

/** Adds what the reader allows (null for absent, a number for text), and marks unknown keys where they are reported. */
function asRead(shape: Shape, closed: boolean, nullable: boolean): object {
  const { type, anyOf, items, properties, additionalProperties, required = [] } = shape
  if (anyOf) {
    const choices = anyOf.filter((one) => one.type !== 'null').map((one) => asRead(one, closed, false))
    return { anyOf: nullable ? [...choices, { type: 'null' }] : choices }
  }
  const keys = Object.entries(properties ?? {}).map(([key, inner]) => [
    key,
    { ...asRead(inner, closed, !required.includes(key)), description: MEANINGS[key] },
  ])
  return {
    ...shape,
    type: [type, ...(type === 'string' && !shape.enum ? ['number'] : []), ...(nullable ? ['null'] : [])],
    ...(shape.enum && nullable && { enum: [...shape.enum, null] }),
    ...(items && { items: asRead(items, closed, items.type === 'object' && !items.required) }),
    ...(properties && { properties: Object.fromEntries(keys), additionalProperties: !closed }),
    ...(typeof additionalProperties === 'object' && {
      additionalProperties: asRead(additionalProperties, closed, false),
    }),
  }
}

const schemaOf = (shape: Shape, closed: boolean): object => asRead(shape, closed, false)

/** By file name. */
export function jsonSchemas(): Record<string, object> {
  // Draft 7 has all that these use, and every editor knows it.
  const head = (title: string) => ({ $schema: 'http://json-schema.org/draft-07/schema#', title: `Warpforge ${title}` })
  return {
    'workflow.schema.json': {
      ...head('workflow'),
      anyOf: [schemaOf(SHAPES.version1, true), schemaOf(SHAPES.version2, true)],
    },
    'workspace.schema.json': { ...head('workspace file'), ...schemaOf(SHAPES.workspace, false) },
    'answer.schema.json': { ...head('answer'), ...schemaOf(shapeOf(answerSchema), true) },
    'config.schema.json': { ...head('user configuration'), ...schemaOf(SHAPES.userConfig, true) },
  }
}
