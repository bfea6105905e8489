import { Refusal } from './refusal.ts'
import { isFields } from './stored-json.ts'
import { count, oneLine, paragraphs } from './text.ts'

export interface BriefSlots {
  goal: string
  approach?: string
  decisions?: string
  ruledOut?: string
  corrections?: string
  nextStep: string
}

export interface Origin {
  author: 'agent' | 'human'
  /** In milliseconds. */
  writtenAt: number
  /** HEAD at the time. There is none before the first commit, or in a group's brief, which spans repositories. */
  head?: string | null
  repository?: string
  branch?: string | null
  run?: string
}

export interface Brief extends BriefSlots, Origin {
  /** Who wrote the rest, where this revision only adds the line of a run that has ended. */
  amends?: Origin
}

/** Each slot with its title, in the order that a successor is told. */
export const SLOTS: readonly (readonly [keyof BriefSlots, string])[] = [
  ['goal', 'Goal'],
  ['approach', 'Approach'],
  ['decisions', 'Decisions'],
  ['ruledOut', 'Ruled out'],
  ['corrections', 'Corrections'],
  ['nextStep', 'Next step'],
]

export const SLOT_LIMIT = 2_000
export const BRIEF_LIMIT = 8_000
/** For one session of an agent. */
export const WRITE_LIMIT = 40

function codePoints(text: string): number {
  let total = 0
  for (const _ of text) total++
  return total
}

function checkSlot(slot: keyof BriefSlots, value: unknown): string | undefined {
  const text = value ?? ''
  if (typeof text !== 'string') throw new Refusal(`The brief's ${slot} is not text.`, 'Give each slot as a string.')
  const control = /(?![\t\n\r])\p{Cc}/u.exec(text)?.[0]
  if (control) {
    const code = control.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')
    throw new Refusal(`The brief's ${slot} holds the control character U+${code}.`, 'Remove it and write again.')
  }
  if (!text.trim()) {
    if (slot !== 'goal' && slot !== 'nextStep') return undefined
    throw new Refusal(`The brief's ${slot} is blank.`, 'A brief needs a goal and a next step.')
  }
  const size = codePoints(text)
  if (size <= SLOT_LIMIT) return text
  throw new Refusal(`The brief's ${slot} has ${size} characters, and the limit is ${SLOT_LIMIT}.`, 'Shorten it.')
}

/** The slots of a brief, exactly as given, without blank ones or any other field. Nothing is ever truncated. */
export function checkBrief(input: unknown): BriefSlots {
  const fields = isFields(input) ? input : {}
  const slots: Partial<BriefSlots> = {}
  for (const [slot] of SLOTS) {
    const text = checkSlot(slot, fields[slot])
    if (text) slots[slot] = text
  }
  const size = codePoints(Object.values(slots).join(''))
  if (size <= BRIEF_LIMIT) return slots as BriefSlots
  throw new Refusal(`The brief has ${size} characters in all, and the limit is ${BRIEF_LIMIT}.`, 'Shorten it.')
}

export const describeTime = (ms: number): string => `${new Date(ms).toISOString().slice(0, 16).replace('T', ' ')} UTC`

/** Who wrote a brief, where and when, in one line. */
export function describeOrigin(origin: Origin & Pick<Brief, 'amends'>): string {
  const { amends, ...own } = origin
  const added = amends ? `, with agents' unchecked lines on ended runs added until ${describeTime(own.writtenAt)}` : ''
  const { author, run, repository, branch, head, writtenAt } = amends ?? own
  const stamps = [
    run && `run ${run}`,
    repository && `repository ${repository}`,
    branch && `branch ${branch}`,
    head && `commit ${head.slice(0, 12)}`,
    describeTime(writtenAt),
  ]
  const label = author === 'human' ? 'Written by the person' : "An agent's unchecked account"
  return oneLine(`${label} (${stamps.filter(Boolean).join(', ')})${added}`)
}

export const describeBrief = (brief: Brief): string =>
  paragraphs(`${describeOrigin(brief)}:`, ...SLOTS.map(([slot, title]) => brief[slot] && `${title}: ${brief[slot]}`))

/** What has happened since a brief was written: in this checkout, and in a group's other runs. */
export interface WorkSince {
  commits: number
  files: number
  runs?: number
}

/** "2 commits, 1 changed file", or nothing if the brief is up to date. */
export const describeWork = ({ commits, files, runs }: WorkSince): string =>
  [
    runs && `${count(runs, 'run')} active in the group`,
    commits && `${count(commits, 'commit')} here`,
    files && `${count(files, 'changed file')} here`,
  ]
    .filter(Boolean)
    .join(', ')
