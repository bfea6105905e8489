// A brief as Markdown that a person can edit.
import { type BriefSlots, checkBrief, describeOrigin, SLOTS } from '../brief.ts'
import { Refusal } from '../refusal.ts'
import type { GroupBrief } from './model.ts'

const REMARK = '<!-- warpforge: '

export const remark = (text: string): string => `${REMARK}${text.replaceAll('>', '›')} -->\n`

const letters = (title: string): string => title.replace(/[\s:_-]/g, '').toLowerCase()

function slotOf(line: string): keyof BriefSlots | undefined {
  const heading = /^#{1,3}([^#].*)/.exec(line)?.[1]
  return heading ? SLOTS.find(([, title]) => letters(title) === letters(heading))?.[0] : undefined
}

/** A line of a slot that would be read as a heading or a remark gets one more backslash in front. */
function needsEscape(line: string): boolean {
  const bare = line.replace(/^\\+/, '')
  return bare.startsWith(REMARK) || slotOf(bare) !== undefined
}

const LINE_BREAK = /\r\n?|\n/

function sections(slots: Partial<BriefSlots>): string {
  const escaped = (text: string): string[] =>
    text.split(LINE_BREAK).map((line) => (needsEscape(line) ? `\\${line}` : line))
  return SLOTS.map(
    ([slot, title]) => `\n## ${title}\n${slots[slot] ? `\n${escaped(slots[slot]).join('\n')}\n` : ''}`,
  ).join('')
}

export function renderBriefPage(briefs: GroupBrief[]): string {
  const help = remark(
    'Edit and save. Goal and Next step are required. Remarks like this one are not part of the brief.',
  )
  const several = remark(`${briefs.length} versions follow. An edit replaces them all, and joins repeated sections.`)
  const versions = briefs.map((brief) => `\n${remark(describeOrigin(brief))}${sections(brief)}`)
  return help + (briefs.length > 1 ? several : '') + (versions.join('') || sections({}))
}

export function parseBriefPage(page: string): BriefSlots {
  const found: { slot: keyof BriefSlots; lines: string[] }[] = []
  for (const [index, line] of page.split(LINE_BREAK).entries()) {
    if (line.includes('\ufffd')) throw new Refusal(`Line ${index + 1} is not UTF-8.`, 'Save the file as UTF-8.')
    if (line.startsWith(REMARK) && line.trimEnd().endsWith('-->')) continue
    const slot = slotOf(line)
    const open = found.at(-1)
    if (slot) found.push({ slot, lines: [] })
    else if (open) open.lines.push(needsEscape(line) ? line.replace(/^\\/, '') : line)
    else if (line.trim()) {
      throw new Refusal(
        `Line ${index + 1} is in no section of the brief.`,
        'Move it under a heading such as "## Goal".',
      )
    }
  }
  const textOf = (slot: keyof BriefSlots): string => {
    const parts = found.filter((section) => section.slot === slot).map(({ lines }) => lines.join('\n'))
    return [...new Set(parts.map((part) => part.replace(/^\s*\n/, '').trimEnd()))].filter(Boolean).join('\n\n')
  }
  return checkBrief(Object.fromEntries(SLOTS.map(([slot]) => [slot, textOf(slot)])))
}
