// answer.yaml: the form that a question is offered in, and the answer read back from it.
import { Refusal } from './refusal.ts'
import type { Answer } from './run/events.ts'
import type { Question } from './run/run.ts'
import { didYouMean } from './suggest.ts'
import { readYaml, type YamlFile, type YamlNode } from './yaml-file.ts'

const NAME = 'answer.yaml'
const KEYS = ['question', 'answer', 'rounds', 'agent', 'findings', 'note', 'ready']
const AS_BLOCK = 'Write | after the key, and your text on the lines below it, indented.'

export function answerForm({ id, text, choices }: Question, context: string[]): string {
  const comment = (said: string): string[] =>
    said
      .split(/\r\n|[\n\r\u0085\u2028\u2029]/)
      .map((line) => `# ${line.replace(/(?!\t)[\p{Cc}\ufeff]/gu, '')}`.trimEnd())
  const field = (choice: string, help: string, line: string): string[] =>
    choices.includes(choice) ? [`# ${help}`, line] : []
  return [
    ...[text, ...context].flatMap(comment),
    `question: ${id}`,
    choices.length > 0
      ? `# One of: ${choices.join(', ')}`
      : `# For several lines, or text with : or # in it: ${AS_BLOCK}`,
    'answer:',
    ...field('extend', 'With extend: 1 to 5.', 'rounds: 1'),
    ...field('switch', 'With switch: the agent that takes over.', 'agent:'),
    ...field(
      'waive',
      'With waive: ids such as [F1, F3], or none for all. Give your reason as the note.',
      'findings: []',
    ),
    ...(choices.length > 0 ? ['# The agents are told your note.', 'note:'] : []),
    '# Set to true and save when you are done.',
    'ready: false',
    '',
  ].join('\n')
}

function refuse(file: YamlFile, offset: number, message: string, hint: string): never {
  throw new Refusal(`${file.place(offset)}: ${message}`, hint)
}

/** Free text comes exactly as typed, so what YAML would drop from it is refused. */
function textOf(file: YamlFile, node: YamlNode | undefined, free = false): string | undefined {
  if (!node) return undefined
  if (node.kind !== 'scalar')
    return refuse(file, node.offset, `YAML reads this as a ${node.kind}, not as text.`, AS_BLOCK)
  const rest = file.text.slice(node.end, node.end + 200)
  if (free && node.plain && (node.anchor || /^(?:[ \t]*|\s*\n[ \t]+)#/.test(rest))) {
    refuse(
      file,
      node.offset,
      `YAML would drop the part of this text that starts with ${node.anchor ? '&' : '#'}.`,
      AS_BLOCK,
    )
  }
  if (!node.plain) return node.text.replace(/\n$/, '') || undefined
  // YAML would join the lines of unquoted text into one.
  return (node.text && file.text.slice(node.offset, node.end).replace(/[ \t]*\r?\n[ \t]*/g, '\n')) || undefined
}

/** The answer in the file, or undefined while the file is empty or says that it is not ready. */
export function readAnswer(text: string, question: Question): Answer | undefined {
  // Half a sentence is often not valid YAML, and is nothing to complain of yet.
  if (/^ready:[ \t]+false[ \t]*\r?$/m.test(text) && !/^ready:[ \t]+true/m.test(text)) return undefined
  const file = readYaml(NAME, text)
  const { root } = file
  if (root.kind === 'scalar' && !root.text) return undefined
  if (root.kind !== 'map')
    return refuse(
      file,
      root.offset,
      'The file has no `answer:` key.',
      'Write `answer: `, with the space, before your answer.',
    )
  for (const [key, { keyOffset }] of root.entries) {
    if (!KEYS.includes(key))
      refuse(
        file,
        keyOffset,
        `Unknown key ${key}.${didYouMean(key.toLowerCase(), KEYS)}`,
        `The keys are ${KEYS.join(', ')}. If it is part of your text: ${AS_BLOCK}`,
      )
  }
  const node = (key: string): YamlNode | undefined => root.entries.get(key)?.node
  const field = (key: string, free = false): string | undefined => textOf(file, node(key), free)
  const setting = (key: string): string | undefined =>
    field(key)
      ?.trim()
      .replace(/^(null|~)$/, '') || undefined

  const ready = node('ready') ? (field('ready')?.trim() ?? 'false') : 'true'
  if (/^(false|no|n|off|0)$/i.test(ready)) return undefined
  if (!/^(true|yes|y|on|1)$/i.test(ready))
    refuse(file, node('ready')?.offset ?? 0, `ready is "${ready}".`, 'Set it to true or false.')
  const rounds = setting('rounds')
  if (rounds && Number.isNaN(Number(rounds)))
    refuse(file, node('rounds')?.offset ?? 0, `rounds is "${rounds}".`, 'Give a number from 1 to 5.')
  const listed = node('findings')
  const ids = listed?.kind === 'list' ? listed.items.map((item) => textOf(file, item)).join() : setting('findings')
  return {
    question: setting('question'),
    answer: field('answer', question.kind === 'input') ?? '',
    rounds: rounds ? Number(rounds) : undefined,
    agent: setting('agent'),
    findings: ids?.split(/[\s,;]+/).filter(Boolean),
    note: field('note', true),
  }
}
