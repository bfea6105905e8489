// The loop as an acpx flow. A flow cannot branch out, so its quickest panel is three `acpx exec` side by side.
import { acp, action, compute, defineFlow } from 'acpx/flows'

const QUESTION = 'Review the change. End with a JSON block that has your "verdict".'

const coder = (prompt) => acp({ profile: 'coder', session: { handle: 'coder' }, prompt })

async function review({ input, runShell }) {
  const ask = (reviewer) =>
    runShell({
      command: process.execPath,
      args: [process.argv[1], '--approve-all', '--format', 'quiet', reviewer, 'exec', QUESTION],
    })
  const replies = await Promise.all(input.reviewers.map(ask))
  const objections = replies.map(({ stdout }) => stdout).filter((reply) => !reply.includes('"verdict":"approve"'))
  return { objections, next: objections.length > 0 ? 'fix' : 'end' }
}

export default defineFlow({
  name: 'loop',
  startAt: 'implement',
  nodes: {
    implement: coder(({ input }) => input.task),
    review: action({ run: review }),
    fix: coder(({ outputs }) => `Answer these reviews:\n${outputs.review.objections.join('\n').replaceAll('"', '')}`),
    end: compute({ run: () => ({}) }),
  },
  edges: [
    { from: 'implement', to: 'review' },
    { from: 'review', switch: { on: '$.next', cases: { fix: 'fix', end: 'end' } } },
    { from: 'fix', to: 'review' },
  ],
})
