import { blocks, type Review } from '../findings/finding.ts'
import { firstBytes } from '../text.ts'
import type { Reply } from '../turn.ts'
import { proseOf, scanBlocks, textIn } from './blocks.ts'
import { hasWordlessFault, isFromPrompt, mayBeQuoted, namesGraveFault } from './doubts.ts'
import { readReports, TEXT_BYTES } from './reports.ts'

export type ReviewReply = { prose: string } & ({ review: Review } | { unreadable: string })

const NO_REASON = 'The reviewer asked for changes and gave no reason. Check the whole change against the task again.'

export function readReview({ closing, whole, workedLast }: Reply, prompt = ''): ReviewReply {
  const closed = closing.trim() !== ''
  const text = closed ? closing : whole
  const scan = scanBlocks(text)
  const prose = firstBytes(proseOf(text, scan, ['verdict']), 4 * TEXT_BYTES)
  const block = scan.blocks.findLast(({ value }) => 'verdict' in value)
  if (!block) {
    const cause = scan.broken.length > 0 ? 'its JSON block is not valid' : 'it ends with no verdict block'
    return { prose, unreadable: cause }
  }
  if (workedLast || (!closed && text.slice(block.end).trim())) {
    return { prose, unreadable: 'the review went on after its verdict' }
  }
  const verdict = textIn(block.value.verdict).toLowerCase()
  if (verdict !== 'approve' && verdict !== 'request_changes') {
    return { prose, unreadable: 'its verdict is neither approve nor request_changes' }
  }
  if (verdict === 'approve' && (mayBeQuoted(text, scan, block) || isFromPrompt(text, scan, block, prompt))) {
    return { prose, unreadable: 'its last valid verdict block may be a quotation' }
  }
  const { findings } = block.value
  const review: Review = { verdict, reports: readReports(findings) }
  if (review.reports.some((report) => blocks(report, review))) return { prose, review }
  if (verdict === 'request_changes' && (review.reports.length === 0 || hasWordlessFault(findings))) {
    review.reports.push({ severity: 'medium', description: firstBytes(prose, TEXT_BYTES) || NO_REASON })
  } else if (namesGraveFault(block.value)) {
    return { prose, unreadable: 'it passes the change, yet names a critical or high fault in a form of its own' }
  }
  return { prose, review }
}
