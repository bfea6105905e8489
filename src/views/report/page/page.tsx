/** @jsxImportSource hono/jsx */
// One page that loads nothing and runs no script. JSX escapes all text; the policy is a second guard.
import { createHash } from 'node:crypto'
import { visible } from '../../safe.ts'
import type { Report } from '../report.ts'
import { Changes } from './changes.tsx'
import { Chart } from './chart.tsx'
import { Cost } from './cost.tsx'
import { Findings, Rounds } from './findings.tsx'
import { Steps } from './steps.tsx'
import style from './style.css' with { type: 'text' }
import { Verdict } from './verdict.tsx'

const STYLE_HASH = createHash('sha256').update(style).digest('base64')
const POLICY = `default-src 'none'; style-src 'sha256-${STYLE_HASH}'; base-uri 'none'; form-action 'none'`

const Page = (report: Report) => (
  <html lang="en">
    <head>
      <meta charset="utf-8" />
      <meta http-equiv="Content-Security-Policy" content={POLICY} />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>{`${report.standing.headline}: ${report.title}`}</title>
      <style dangerouslySetInnerHTML={{ __html: style }} />
    </head>
    <body>
      <Verdict {...report} />
      <main>
        <Chart {...report} />
        <Rounds {...report} />
        <Findings {...report} />
        <Changes {...report} />
        <Cost {...report} />
        <Steps {...report} />
      </main>
    </body>
  </html>
)

/** Control characters in code and file names are shown, as they could make a line read as another. */
export const asPage = (report: Report): string =>
  `<!doctype html>\n${visible(`${<Page {...report} />}`).replaceAll('<U+', '&lt;U+')}`
