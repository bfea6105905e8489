/** @jsxImportSource hono/jsx */
import prettyMs from 'pretty-ms'
import { addUsage } from '../../../engine/run/budget.ts'
import type { StepRecord } from '../../../engine/run/step-records.ts'
import { describeUsage } from '../../../engine/run/timeline.ts'
import { amount, clip, type Report } from '../report.ts'
import { Section } from './parts.tsx'

type Spent = StepRecord['usage']

const UNKNOWN = '–'

const Row = ({ name, spent: { ms, inputTokens, outputTokens, cost } }: { name: string; spent: Spent }) => (
  <tr>
    <th scope="row">{name}</th>
    <td>{prettyMs(Math.round(ms))}</td>
    {[inputTokens, outputTokens].map((tokens) => (
      <td>{tokens === undefined ? UNKNOWN : amount(tokens)}</td>
    ))}
    <td>{describeUsage({ cost }) || UNKNOWN}</td>
  </tr>
)

export function Cost({ run, steps }: Report) {
  const byName = new Map<string, Spent>()
  for (const { who, usage } of steps) {
    const spent = byName.get(who) ?? { ms: 0 }
    addUsage(spent, usage)
    byName.set(who, { ...spent, ms: spent.ms + usage.ms })
  }
  return (
    <Section id="cost" title="Time and cost" note="as the agents reported it; a dash is unknown">
      <div class="card">
        <table>
          <thead>
            <tr>
              {['Who', 'Time', 'Tokens in', 'Tokens out', 'Cost'].map((heading) => (
                <th scope="col">{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {[...byName].map(([name, spent]) => (
              <Row name={clip(name, 100)} spent={spent} />
            ))}
          </tbody>
          <tfoot>
            <Row name="The run" spent={run.usage} />
          </tfoot>
        </table>
      </div>
    </Section>
  )
}
