// answer.yaml: the form that a question is offered in, and the answer read back from it.
import { Refusal } from './refusal.ts'
import type { Answer } from './run/events.ts'
import type { Question } from './run/run.ts'
import { didYouMean } from './suggest.ts'
import { readYaml, type YamlEntry, type YamlFile, type YamlNode } from './yaml-file.ts'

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

/** What YAML would drop from a text or change in it, although the person typed it. */
function lossIn({ text }: YamlFile, { keyOffset, node }: YamlEntry): string | undefined {
  const typed = text.slice(node.offset, node.end)
  const before = text.slice(keyOffset, node.offset).replace(/^[^:]*:|\n#.*/g, '')
  const after = text.slice(typed.endsWith('\n') ? node.end - 1 : node.end).split(/\n\S/, 1)
  const dropped = /[#&!]/.exec(before)?.[0] ?? /#/.exec(`${/^[|>].*/.exec(typed)?.[0]}${after}`)?.[0]
  if (dropped) return `YAML would drop the part of this text that starts with ${dropped}.`
  if (node.offset < keyOffset) return 'YAML reads a leading * as an alias.'
  // A program that writes the file means \n as a line break. In C:\new or \bword, a person does not mean an escape.
  const escapes = typed.startsWith('"') ? typed.replaceAll('\\\\', '') : ''
  if (/\b[A-Za-z]:\\[nrt]|\\[0abefvNLP_]/.test(escapes))
    return 'Between double quotes, YAML would change the \\ in this text.'
  return undefined
}

/** YAML would join the lines of unquoted text into one. They lose only the indent that they share. */
function asTyped(source: string): string {
  const [first = '', ...rest] = source.split(/[ \t]*\r?\n/)
  const indent = rest.reduce((least, line) => (line ? Math.min(least, line.search(/[^ \t]/)) : least), Infinity)
  return [first, ...rest.map((line) => line.slice(indent))].join('\n')
}

function textOf(file: YamlFile, node: YamlNode | undefined): string | undefined {
  if (!node) return undefined
  if (node.kind !== 'scalar')
    return refuse(file, node.offset, `YAML reads this as a ${node.kind}, not as text.`, AS_BLOCK)
  if (!node.plain) return node.text.replace(/\n$/, '') || undefined
  return (node.text && asTyped(file.text.slice(node.offset, node.end))) || undefined
}

/** Free text comes exactly as typed, or is refused. */
function freeText(file: YamlFile, entry: YamlEntry | undefined): string | undefined {
  const loss = entry?.node.kind === 'scalar' && lossIn(file, entry)
  return loss ? refuse(file, entry.keyOffset, loss, AS_BLOCK) : textOf(file, entry?.node)
}

/** A typed text that is not YAML needs another remedy than a mistake in a workflow does. */
function parse(text: string): YamlFile {
  try {
    return readYaml(NAME, text)
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(error.message, `For any text as it is: ${AS_BLOCK}`) : error
  }
}

/** The answer in the file, or undefined while the file is empty or says that it is not ready. */
export function readAnswer(text: string, question: Question): Answer | undefined {
  // Half a sentence is often not valid YAML, and is nothing to complain of yet.
  if (/^ready:[ \t]+false[ \t]*\r?$/m.test(text) && !/^ready:[ \t]+true/m.test(text)) return undefined
  const file = parse(text)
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
  const field = (key: string, free = false): string | undefined =>
    free ? freeText(file, root.entries.get(key)) : textOf(file, node(key))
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
