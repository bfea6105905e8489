// Checks the prompts of a workflow file.
import { type KeyPath, type Problems, shorten } from '../problems.ts'
import { placeholdersIn } from '../prompts/template.ts'
import { didYouMean } from '../suggest.ts'

const AFTER_WORK = ['implementer_summary', 'diff', 'round', 'max_rounds']
const BY_ROLE = { worker: [], reviewer: [...AFTER_WORK, 'focus'], fixer: [...AFTER_WORK, 'findings'] }
const STAGE_REFERENCE = /\{\{\s*(stages?\.[\w.-]*)\s*\}\}/g

/** What a stage's prompts can see. */
export interface Scope {
  problems: Problems
  version: 1 | 2
  /** The stages that it needs, directly or not. */
  earlier: string[]
  /** Every stage of the workflow. */
  ids: string[]
}

/** Version 1 has no references to stages. Version 2 also takes a malformed one for a placeholder, to report it. */
function namesIn(text: string, version: 1 | 2): Map<string, number> {
  const simple = placeholdersIn(text).filter(({ name }) => !name.includes('.'))
  const references = version === 2 ? [...text.matchAll(STAGE_REFERENCE)] : []
  const all = [...simple, ...references.map(({ 1: name = '', index }) => ({ name, offset: index }))]
  return new Map(all.reverse().map(({ name, offset }) => [name, offset]))
}

function whyNot(name: string, allowed: string[], { ids }: Scope): string {
  const stage = name === 'plan' ? name : /^stages\.([\w-]+)\.output$/.exec(name)?.[1]
  if (!stage) return `which is not a placeholder here.${didYouMean(name, allowed)}`
  if (ids.includes(stage)) return `but this stage does not come after ${stage}.`
  return `but there is no ${shorten(stage)} stage.${didYouMean(stage, ids)}`
}

/** Gives a custom prompt. One that is blank, or still word for word our own as in a fresh copy, is none. */
export function readPrompt(
  scope: Scope,
  path: KeyPath,
  role: keyof typeof BY_ROLE,
  typed: string | undefined,
  ours: string,
): string | undefined {
  if (!typed?.trim() || typed.trim() === ours) return undefined
  const { problems, version, earlier } = scope
  const allowed = [
    'task_prompt',
    ...earlier.filter((id) => id === 'plan'),
    ...BY_ROLE[role],
    ...(version === 2 ? earlier.map((id) => `stages.${id}.output`) : []),
  ]
  const { offset, end } = problems.nodeAt(path)
  const inSource = namesIn(problems.file.text.slice(offset, end), version)
  for (const name of namesIn(typed, version).keys()) {
    if (allowed.includes(name)) continue
    const message = `uses {{${shorten(name)}}}, ${whyNot(name, allowed, scope)} It may use: ${allowed.join(', ')}.`
    problems.error(path, message, offset + (inSource.get(name) ?? 0))
  }
  return typed
}
