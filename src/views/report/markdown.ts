// A pull request body. It holds no transcript and no command's output, and stays under GitHub's 65,536 characters.
import { placeOf } from '../../engine/findings/finding.ts'
import { describeUsage } from '../../engine/run/timeline.ts'
import { nameSome, oneLine, paragraphs } from '../../engine/text.ts'
import { amount, clip, describeChange, type Report, type ReportedFinding } from './report.ts'
import { type Round, resultOf, roundsOf } from './rounds.ts'

const MARKS = { good: '✅', bad: '❌', warn: '⚠️', plain: '' }

/** Markup, and what GitHub acts on even when it is escaped: mentions, issue numbers, links, emoji and formulas. */
const ACTIVE = /[\\`*_~<>[\]&@#$|]|:\S|www\.|GH-\d/i

const fenceFor = (text: string, shortest: number): string =>
  '`'.repeat(Math.max(shortest, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)))

function code(text: string): string {
  const [fence, pad] = [fenceFor(text, 1), text.includes('`') ? ' ' : '']
  return fence + pad + text + pad + fence
}

/** Outside text on one line, for use after words of ours. Each word that Markdown could act on is set as code. */
export const inline = (text: string, bytes = 600): string =>
  oneLine(clip(text, bytes)).replace(/(?:`[^`]+`|\S)+/g, (word) => {
    if (/^\(?`[^`]+`[.,;:!?)]*$/.test(word)) return word
    return ACTIVE.test(word) ? code(word) : word
  })

function quoted(text: string): string {
  const fence = fenceFor(text, 3)
  return [`${fence}text`, ...text.trimEnd().split('\n'), fence].map((line) => `> ${line}`).join('\n')
}

/** As many items as fit in this many characters. */
function list(items: string[], room: number): string {
  let used = 0
  const shown = items.filter((item) => {
    used += item.length + 3
    return used <= room
  })
  const left = items.length - shown.length
  return [...shown, ...(left > 0 ? [`… and ${amount(left)} more`] : [])].map((item) => `- ${item}`).join('\n')
}

const folded = (summary: string, body: string): string =>
  body && `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`

const path = (text: string): string => code(oneLine(clip(text, 300)) || '?')

function findingItem(finding: ReportedFinding): string {
  const { id, status, severity, file, description, response } = finding
  const place = file ? ` at ${path(placeOf(finding))}` : ''
  const dispute = status === 'disputed' && response ? ` The fixer disputes it: ${inline(response)}` : ''
  return `**${id}, ${status}** (${severity})${place}: ${inline(description)}${dispute}`
}

function roundItem({ stage, round, checks, raised, kept, closed }: Round): string {
  const results = checks.map((step) => `${inline(step.who, 100)} ${resultOf(step).word}`)
  const fates = Object.entries({ raised, 'still open': kept, closed }).flatMap(([fate, ids]) =>
    ids.length > 0 ? `${nameSome(ids)} ${fate}` : [],
  )
  return `**Round ${round}** of ${inline(stage)}: ${[results.join(', '), ...fates].join('; ')}`
}

export function asMarkdown({ run, title, standing, findings, journal, steps, files }: Report): string {
  const facts = standing.facts.map(({ tone, label, text }) => `${MARKS[tone]} **${label}:** ${inline(text)}`)
  const items = (fixed: boolean): string[] =>
    findings.filter(({ status }) => (status === 'fixed') === fixed).map(findingItem)
  const [left, fixed, rounds] = [items(false), items(true), roundsOf(journal, steps)]
  const changes = files.map(
    (file) => `${path(file.path)} ${file.binary ? 'binary' : `+${file.added} −${file.removed}`}`,
  )
  return paragraphs(
    `## Task: ${inline(title)}`,
    run.task.trim() !== title && quoted(clip(run.task, 3000)),
    `**${standing.headline}.** ${inline(standing.summary)}`,
    list(facts, 16_000),
    left.length > 0 && `### Findings that remain\n\n${list(left, 14_000)}`,
    folded(`Findings fixed: ${amount(fixed.length)}`, list(fixed, 6000)),
    folded(`Rounds: ${amount(rounds.length)}`, list(rounds.map(roundItem), 6000)),
    folded(`Changed: ${describeChange(files)}`, list(changes, 5000)),
    `Warpforge run ${path(run.id)}, workflow ${path(run.workflow)}: ${describeUsage(run.usage)}.`,
  )
}
