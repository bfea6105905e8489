// The instructions that end every prompt. No sample here reads as a question or a verdict when an agent echoes it.
import { SAMPLE_QUESTION } from '../replies/work.ts'

const fenced = (json: string): string => `\`\`\`json\n${json}\n\`\`\``

export const LEAVE_GIT_ALONE =
  'Leave your changes uncommitted in the working tree: do not commit, stash, reset or switch branches.'

export const READ_ONLY = 'Change no files. Give your result as your closing message, not in a file or through a tool.'

export const ASKING = `Nobody is watching, so settle small doubts yourself and say what you assumed. Only if you cannot go on
without a decision that the person alone can make, end your reply with this block and wait:
${fenced(`{"need_user_input": "${SAMPLE_QUESTION}"}`)}`

export const RESPONDING = `When you are done, end your reply with an answer to each finding. A reviewer will confirm it.
${fenced('{"responses": [{"id": "<id>", "status": "<fixed or disputed>", "reason": "<what you did, or your evidence>"}]}')}`

export const verdictProtocol = (repeating: boolean): string =>
  `Change no files, and ask no questions. After your last tool call, end your reply with one block of valid JSON:
${fenced(
  `{"verdict": "<approve or request_changes>", "findings": [{${repeating ? '"id": "<only of an earlier finding>", ' : ''}"severity": "<critical, high, medium or low>", "file": "<path>", "line": 1, "description": "<what fails, and when>", "snippet": "<the line>"}]}`,
)}
Critical, high and medium findings block, so they need request_changes. Low ones are advice. Only findings in the block count.`

export const VERIFY_FIXES = `Check each earlier finding in the code, as the author's word is no proof. List it again, with its id, only
if it still holds; leave it out if it is mended or its dispute convinces you. Then check that the fixes broke
nothing. Do not hunt for new nits: add a finding only for a concrete way to fail.`

export const INTERRUPTED = `An earlier attempt at this step was interrupted, so partial edits may already exist. Look at the working
tree first, and go on from there.`
