// Signs that a verdict which would let a change pass is not what its reviewer meant.
import { type Block, fieldsOf, type Scan, textIn } from './blocks.ts'
import { descriptionOf, severityOf } from './reports.ts'

const VERDICT_KEY = /verdict\\?["']?\s{0,20}:\s{0,20}\\?["']|\{\s{0,200}["']?verdict|request_changes/i
/** The end of a wider fence, or of reasoning that a provider left in the message. */
const ENCLOSED = /^\s{0,20}`{4,20}\s|<\/think(ing)?>/
const RANK_KEY = /^(severity|priority|level)$/i
/** The first word of a key such as `blockers` or `criticalIssues`. */
const KEY_WORD = /^[A-Za-z][a-z]*?(?=s?(?![a-z]))/
const LABEL = /^\W{0,3}([a-z]+)\W{0,2}[:\]]/i

/** An approval may be a quotation if a later verdict is damaged, or if it sits inside something else. */
export function mayBeQuoted(text: string, { broken }: Scan, block: Block): boolean {
  const after = text.slice(block.end)
  if (!after.trim()) return false
  if (ENCLOSED.test(after)) return true
  const firstBroken = broken[0] ?? text.length
  const lastBroken = broken.at(-1) ?? 0
  return lastBroken >= block.end || VERDICT_KEY.test(after) || VERDICT_KEY.test(text.slice(firstBroken, block.start))
}

/** Whether a block that did not close the reply, or that overturns an earlier one, only repeats the prompt. */
export function isFromPrompt(text: string, scan: Scan, block: Block, prompt: string): boolean {
  const overturns = scan.blocks.some(({ value }) => /request_changes/i.test(textIn(value.verdict)))
  if (!overturns && !text.slice(block.end).trim()) return false
  // A diff marks its lines, and a quotation may be laid out anew.
  const bare = (some: string): string => some.replace(/^[+-]|[\s\\]/gm, '')
  return bare(prompt).includes(bare(JSON.stringify(block.value)))
}

const isGrave = (word = ''): boolean => ['critical', 'high'].includes(severityOf(word))

const isRankedGrave = (entry: unknown): boolean =>
  Object.entries(fieldsOf(entry)).some(
    ([key, rank]) => RANK_KEY.test(key) && isGrave(/[a-z]+/i.exec(textIn(rank))?.[0]),
  )

/** Whether a critical or high fault is described in any shape: under another key, as an object, or as "High: ...". */
export function namesGraveFault(value: unknown, depth = 6): boolean {
  if (typeof value === 'string') return isGrave(LABEL.exec(value)?.[1])
  if (isRankedGrave(value) && descriptionOf(value)) return true
  return Object.entries(fieldsOf(value)).some(([key, inner]) => {
    if (Array.isArray(inner) && inner.length > 0 && isGrave(KEY_WORD.exec(key)?.[0])) return true
    return depth > 0 && (Array.isArray(value) || typeof inner === 'object') && namesGraveFault(inner, depth - 1)
  })
}

export const hasWordlessFault = (findings: unknown): boolean =>
  Array.isArray(findings) && findings.some((entry) => isRankedGrave(entry) && !descriptionOf(entry))
