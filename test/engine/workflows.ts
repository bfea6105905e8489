// Random workflow files of both versions, compiled as a user's would be.
import { parseWorkflow } from '../../src/engine/workflow/parse.ts'

const maybe = ({ chance }, percent, fields) => (chance(percent) ? fields : {})
const when = (d, percent) => maybe(d, percent, { when: d.pick([{ changed: ['src/**'] }, { run: 'wanted' }]) })
const rounds = (d) => ({ max_rounds: d.int(1, 4), ...maybe(d, 15, { on_limit: 'finish' }) })
const fix = (d) => maybe(d, 30, { fix: d.pick([{ reask: 'fresh' }, { agent: 'other' }]) })

function panel(d, conditional) {
  const reviewers = d.some(1, 4, () => ({ agent: d.pick(['lead', 'other']), ...when(d, conditional) }))
  return { reviewers, ...maybe(d, 20, { quorum: d.int(1, reviewers.length) }), ...maybe(d, 25, { reask: 'fresh' }) }
}

const version1 = (d) => ({
  plan: d.pick([false, false, true, { approve: true }]),
  checks: d.some(0, 2, (index) => `check ${index}`),
  review: { ...panel(d, 0), ...rounds(d) },
  ...fix(d),
})

function check(d, index) {
  const command = { run: `check ${index}`, ...maybe(d, 15, { expect: 'failure' }) }
  const review = { review: panel(d, 15) }
  return { ...d.pick([command, command, review, review, { approval: 'Ship it?' }]), ...when(d, 10) }
}

function stage(d, index) {
  const earlier = Array.from({ length: index }, (_, other) => `s${other}`)
  const edits = d.chance(65)
  return {
    id: `s${index}`,
    edits,
    checks: d.some(edits ? d.int(0, 1) : 0, edits ? 3 : 1, (place) => check(d, place)),
    ...maybe(d, 40, { needs: earlier.filter(() => d.chance(50)) }),
    ...maybe(d, edits ? 15 : 0, { protect: ['test/**'] }),
    ...when(d, 10),
    ...rounds(d),
    ...fix(d),
  }
}

export function randomWorkflow(d, version) {
  const body = version === 1 ? version1(d) : { stages: d.some(1, 4, (index) => stage(d, index)) }
  const text = JSON.stringify({ version, name: 'Random', ...body })
  const { compiled, errors } = parseWorkflow('random', 'random.yaml', text, { checks: [] })
  if (!compiled) throw new Error(`${errors.join('\n')}\n${text}`)
  return compiled.workflow
}
