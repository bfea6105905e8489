// A workflow's graph, for the terminal and for Mermaid.
import prettyMs from 'pretty-ms'
import { count, oneLine, paragraphs } from '../engine/text.ts'
import type { Cast, Check, Condition, Reviewer, Stage, Workflow } from '../engine/workflow/model.ts'

const joined = (...parts: (string | false | undefined)[]): string => oneLine(parts.filter(Boolean).join(', '))
const who = ({ agent, model }: Cast): string | undefined =>
  (agent || model) && `by ${[agent, model].filter(Boolean).join(' ')}`

function condition(when: Condition | undefined): string | undefined {
  const parts = [when?.changed && `${when.changed.join(' or ')} changed`, when?.run && `\`${when.run}\` succeeds`]
  return when && `when ${parts.filter(Boolean).join(' and ')}`
}

function describeCheck(check: Check): string {
  const when = condition(check.when)
  switch (check.kind) {
    case 'protect':
      return joined(`protect ${check.globs.join(' ')}`)
    case 'approval':
      return joined(`ask you "${check.question}"`, when)
    case 'command': {
      const limit = check.timeoutMs !== undefined && `within ${prettyMs(check.timeoutMs)}`
      return joined(`run \`${check.run}\``, check.expect === 'failure' && 'which must fail', limit, when)
    }
    case 'review': {
      const quorum = check.quorum !== undefined && `quorum ${check.quorum}`
      return joined(
        count(check.reviewers.length, 'reviewer'),
        quorum,
        check.reask === 'fresh' && 'new in each round',
        when,
      )
    }
  }
}

const describeWork = (stage: Stage): string =>
  joined(stage.edits ? 'edits' : 'reads only', who(stage), condition(stage.when))
const describeReviewer = (one: Reviewer): string =>
  joined(who(one), condition(one.when), one.focus && `focus: ${one.focus}`)
const describeFix = ({ fixer, maxRounds, onLimit }: Stage): string =>
  joined(
    `fix ${who(fixer) ?? ''}`.trim(),
    fixer.reask === 'fresh' && 'in a new session',
    `up to ${count(maxRounds, 'round')}`,
    `then ${onLimit}`,
  )

function details(stage: Stage): string[] {
  const checks = stage.checks.flatMap((check, i) => {
    const panel = check.kind === 'review' ? check.reviewers.map(describeReviewer) : []
    return [
      `${i + 1}. ${describeCheck(check)}`,
      ...(panel.some(Boolean) ? panel.map((one) => `   - ${one || 'by the lead'}`) : []),
    ]
  })
  return checks.length > 0 ? [...checks, `↺  ${describeFix(stage)}`] : []
}

/** Each stage keeps a column, whose line runs down to the last stage that needs it. */
function drawStages(stages: Stage[]): string[] {
  const lanes: (string | undefined)[] = []
  const rows = stages.flatMap((stage, position) => {
    const neededLater = (id: string | undefined) =>
      stages.slice(position + 1).some(({ needs }) => needs.includes(id ?? ''))
    const parents = stage.needs.map((id) => lanes.indexOf(id))
    const ending = parents.filter((lane) => !neededLater(lanes[lane]))
    const own = ending.length > 0 ? Math.min(...ending) : [...lanes, undefined].indexOf(undefined)
    const [left, right] = [Math.min(own, ...parents), Math.max(own, ...parents)]
    lanes[own] = stage.id
    const cells = lanes.map((id, lane) => {
      const side = lane === left ? 0 : lane === right ? 2 : 1
      const joint = ending.includes(lane) ? '╰┴╯'[side] : '├┼┤'[side]
      const passing = id ? '│' : left < lane && lane < right ? '─' : ' '
      return (
        (lane === own ? '●' : parents.includes(lane) ? joint : passing) + (left <= lane && lane < right ? '─' : ' ')
      )
    })
    for (const [lane, id] of lanes.entries()) if (!neededLater(id)) lanes[lane] = undefined
    const rails = lanes.map((id) => (id ? '│ ' : '  ')).join('')
    const below = [...details(stage).map((line) => `  ${line}`), '']
    return [[cells.join(''), `${stage.id}: ${describeWork(stage)}`], ...below.map((line) => [rails, line])]
  })
  return rows.slice(0, -1).map(([graph = '', text]) => `${graph.padEnd(lanes.length * 2)}${text}`.trimEnd())
}

export const drawWorkflow = ({ name, description, stages }: Workflow, origin: string): string =>
  paragraphs(`${oneLine(name)} (${origin})${description ? `\n${description}` : ''}`, drawStages(stages).join('\n'))

/** Mermaid's entity codes keep quotes, markup and directives as text. */
const label = (text: string): string =>
  `"${text.replace(/[^\p{L}\p{N} ,./?-]/gu, (character) => `#${character.codePointAt(0)};`)}"`

/** Nodes are numbered, as a stage's id may be one of Mermaid's keywords. */
export function drawMermaid({ stages }: Workflow): string {
  const lastNodes = new Map(stages.map(({ id, checks }, i) => [id, `s${i}_${checks.length}`]))
  const lines = stages.flatMap((stage, i) => {
    const checks = stage.checks.flatMap((check, n) => [
      `s${i}_${n} --> s${i}_${n + 1}{{${label(describeCheck(check))}}}`,
      `s${i}_${n + 1} -. fails .-> s${i}_fix`,
    ])
    return [
      `s${i}_0[${label(`${stage.id}, ${describeWork(stage)}`)}]`,
      ...stage.needs.map((id) => `${lastNodes.get(id)} --> s${i}_0`),
      ...checks,
      ...(checks.length > 0 ? [`s${i}_fix([${label(describeFix(stage))}]) -.-> s${i}_1`] : []),
    ]
  })
  return ['flowchart TD', ...lines].join('\n  ')
}
