/** @jsxImportSource hono/jsx */
import { describeUsage } from '../../../engine/run/timeline.ts'
import { count } from '../../../engine/text.ts'
import { clip, describeChange, type Report } from '../report.ts'
import { Prose, timeOf } from './parts.tsx'

export const Verdict = ({ run, title, standing, files, steps }: Report) => (
  <header>
    <p class="quiet">
      Warpforge run <code>{run.id}</code> · {run.workflow}
      {run.group && ` · group ${run.group}`} · {timeOf(run.createdAt)}
    </p>
    <h1>{title}</h1>
    {run.task.trim() !== title && (
      <details class="card task">
        <summary>The whole task</summary>
        <pre>{clip(run.task, 100_000)}</pre>
      </details>
    )}
    <div id="verdict" class={`card verdict ${standing.tone}`}>
      <h2>{standing.headline}</h2>
      <p>
        <Prose text={clip(standing.summary, 4000)} />
      </p>
      <dl>
        {standing.facts.map(({ tone, label, text }) => (
          <div class={tone}>
            <dt>{label}</dt>
            <dd>
              <Prose text={clip(text, 4000)} />
            </dd>
          </div>
        ))}
      </dl>
    </div>
    <nav>
      <a class="tile" href="#findings">
        <b>Findings</b> {run.findings.filter(({ status }) => status === 'fixed').length} of {run.findings.length} fixed
      </a>
      <a class="tile" href="#changes">
        <b>Changes</b> {describeChange(files)}
      </a>
      <a class="tile" href="#cost">
        <b>Time and cost</b> {describeUsage({ ms: run.usage.ms, cost: run.usage.cost })}
      </a>
      <a class="tile" href="#steps">
        <b>Steps</b> {count(steps.length, 'step')}
      </a>
    </nav>
  </header>
)
