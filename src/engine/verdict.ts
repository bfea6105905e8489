import {
  areTexts,
  type Fields,
  fromStoredJson,
  isFields,
  isListOf,
  isObjectId,
  isTime,
  toStoredJson,
} from './stored-json.ts'
import { count, oneLine } from './text.ts'

/** The approval of the change from one tree to another. */
export interface Verdict {
  run: string
  /** One line. */
  task: string
  workflow: string
  base: string
  tree: string
  /** In milliseconds. */
  at: number
  rounds: number
  /** The commands that passed on this tree. */
  checks: string[]
  reviewers: {
    name: string
    verdict: 'approved' | 'approved with notes' | 'findings waived' | 'abstained'
    reason?: string
  }[]
  /** The questions that a person approved. */
  approvals: string[]
  waivers: { id: string; description: string; reason: string }[]
}

/** Each line starts with a label of ours and holds no line break, so no text in it can pass for another line. */
export function describeVerdict(verdict: Verdict): string[] {
  const { run, workflow, rounds, checks, reviewers } = verdict
  return [
    `Approved by run ${run} (${workflow}, ${count(rounds, 'round')})`,
    `Task: ${verdict.task}`,
    `Covers: the change from tree ${verdict.base.slice(0, 12)} to tree ${verdict.tree.slice(0, 12)}`,
    ...(checks.length > 0 ? checks.map((command) => `Check passed: ${command}`) : ['Checks: no checks ran']),
    ...(reviewers.length > 0 ? [] : ['Reviewers: none']),
    ...reviewers.map(({ name, verdict, reason }) => `Reviewer ${name}: ${verdict}${reason ? ` (${reason})` : ''}`),
    ...verdict.approvals.map((question) => `A person approved: ${question}`),
    ...verdict.waivers.map(
      ({ id, description, reason }) => `Waived ${id}: ${description} (${reason || 'no reason given'})`,
    ),
  ].map((line) => oneLine(line.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ')))
}

/** A description without its first three lines, for a reader who is looking at the run already. */
export const groundsIn = (description: string): string => description.split('\n').slice(3).join('\n')

const DATA_LABEL = 'Warpforge-Verdict: '

const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`

/** One paragraph of a note: lines for people, then one for `verify`. `git log` prints both, so neither holds controls. */
export const verdictParagraph = (verdict: Verdict): string =>
  [
    ...describeVerdict(verdict),
    DATA_LABEL + toStoredJson(verdict).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escapeUnit),
  ].join('\n')

const isVerdict = (fields: Fields): boolean =>
  areTexts(fields.run, fields.task, fields.workflow) &&
  [fields.base, fields.tree].every(isObjectId) &&
  isTime(fields.at) &&
  typeof fields.rounds === 'number' &&
  [fields.checks, fields.approvals].every((list) => isListOf(list, areTexts)) &&
  isListOf(fields.reviewers, (one) => isFields(one) && areTexts(one.name, one.verdict, one.reason ?? '')) &&
  isListOf(fields.waivers, (one) => isFields(one) && areTexts(one.id, one.description, one.reason))

/** Each verdict in a note, or why it cannot be read. */
export const verdictsIn = (note: string): (Verdict | string)[] =>
  note
    .split('\n')
    .filter((line) => line.startsWith(DATA_LABEL))
    .map((line) => fromStoredJson<Verdict>(line.slice(DATA_LABEL.length), isVerdict))

/** Every paragraph of these notes, once. */
export function joinNotes(notes: string[]): string {
  const all = notes.flatMap((note) => note.split('\n\n')).map((paragraph) => paragraph.trim())
  return `${[...new Set(all)].filter(Boolean).join('\n\n')}\n`
}
