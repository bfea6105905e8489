import { nameSome } from '../engine/text.ts'
import { describeVerdict } from '../engine/verdict.ts'
import type { Verification } from '../engine/verification.ts'
import { safe } from './safe.ts'

const short = (oid: string): string => oid.slice(0, 12)

function reason({ status, verdicts, files, base }: Verification): string {
  const ids = [...new Set(verdicts.map(({ run }) => run))]
  const runs = `${ids.length === 1 ? 'run' : 'runs'} ${nameSome(ids)}`
  switch (status) {
    case 'same_patch':
      return `${runs} approved the same patch on another base.`
    case 'files_differ':
      return `these files differ from what was approved by ${runs}:`
    case 'gap': {
      const start = base ? "the merge base's tree" : "an earlier commit's tree (there may have been uncommitted edits)"
      return `${runs} did not start from ${start}, and the step between was never reviewed${files.length > 0 ? ':' : '.'}`
    }
    case 'no_change':
      return 'it changes nothing since the merge base, so nothing was reviewed.'
    default:
      return 'its change was never reviewed.'
  }
}

const MOST_FILES = 50

export function describeVerification(result: Verification): string {
  const { commit, from, base, files, verdicts } = result
  if (result.approved) {
    const headline = `Approved: ${short(commit)}, for its change since ${from ? short(from) : 'the empty tree'}.`
    return safe([headline, ...verdicts.map((verdict) => describeVerdict(verdict).join('\n  '))].join('\n\n'))
  }
  const hint =
    result.status === 'no_change'
      ? 'Name the branch that this one is to be merged into.'
      : `With the commit checked out, \`warpforge review --base ${base ? short(base) : `${short(commit)}~`}\` judges it as it is. A verdict made elsewhere arrives after \`warpforge sync\` there.`
  return safe(
    [
      `Not approved: ${short(commit)}: ${reason(result)}`,
      ...files.slice(0, MOST_FILES).map((path) => `  ${path.replaceAll('\n', '\\n')}`),
      ...(files.length > MOST_FILES ? [`  and ${files.length - MOST_FILES} more`] : []),
      `hint: ${hint}`,
    ].join('\n'),
  )
}
