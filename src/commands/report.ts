import { chmodSync, mkdirSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { Command, Option } from 'clipanion'
import { Refusal } from '../engine/refusal.ts'
import { didYouMean } from '../engine/suggest.ts'
import { diffFiles } from '../git/diff.ts'
import { ensureFolder } from '../state/places.ts'
import { detailsOf } from '../state/run-details.ts'
import { pickRun } from '../state/run-list.ts'
import { loadRun, readJournal } from '../state/run-store.ts'
import { readExcerpts } from '../state/transcript-excerpts.ts'
import { type Report, reportOf } from '../views/report/report.ts'
import { safe } from '../views/safe.ts'
import { ReportingCommand } from './support/command.ts'

const FORMATS: Record<string, () => Promise<(report: Report) => string>> = {
  html: async () => (await import('../views/report/page/page.tsx')).asPage,
  markdown: async () => (await import('../views/report/markdown.ts')).asMarkdown,
  github: async () => (await import('../views/report/annotations.ts')).asAnnotations,
}

function save(path: string, text: string, isPrivate: boolean): void {
  try {
    mkdirSync(dirname(path), { recursive: true })
    // A file that is there already would keep its wider mode.
    if (isPrivate && statSync(path, { throwIfNoEntry: false })?.isFile()) chmodSync(path, 0o600)
    writeFileSync(path, text, { mode: isPrivate ? 0o600 : 0o666 })
  } catch (error) {
    throw new Refusal(`The report cannot be written: ${(error as Error).message}`, 'Name another file with --out.')
  }
}

export default class ReportCommand extends ReportingCommand {
  static override paths = [['report']]
  static override usage = Command.Usage({
    category: 'Results',
    description: 'Write a run up as a web page, a pull request body or annotations',
    examples: [
      ['A private page of the latest run, in its folder', '$0 report'],
      ['A page to pass on', '$0 report fix-login --no-transcripts --out login.html'],
      ['As the body of a pull request', '$0 report --format markdown | gh pr create --fill --body-file -'],
      ['As annotations in GitHub Actions', '$0 report --format github'],
    ],
  })

  run = Option.String({ required: false })
  out = Option.String('--out', { description: 'The file to write, or - for stdout' })
  format = Option.String('--format', { description: 'html (the default), markdown or github' })
  transcripts = Option.Boolean('--transcripts', true, {
    description: 'Put transcripts in the page; --no-transcripts leaves them out',
  })

  async perform(): Promise<undefined> {
    const format = this.format ?? (this.out?.endsWith('.md') ? 'markdown' : 'html')
    const load = Object.hasOwn(FORMATS, format) && FORMATS[format]
    if (!load) {
      const guess = didYouMean(format, Object.keys(FORMATS))
      throw new Refusal(`There is no format "${format}".${guess}`, 'Use --format html, markdown or github.')
    }
    const repo = await this.repository()
    const stored = await loadRun(repo, await pickRun(repo, this.run))
    const { run } = stored
    const [render, details, journal, files] = await Promise.all([
      load(),
      detailsOf(repo, run),
      readJournal(repo, stored),
      format === 'github' ? [] : diffFiles(repo, run.base, run.tree),
    ])
    const report = reportOf(run, details, journal, files)
    const isPrivate = format === 'html' && this.transcripts
    const text = render(isPrivate ? { ...report, transcripts: readExcerpts(repo, run, report.steps) } : report)

    const out = this.out ?? (format === 'html' ? join(ensureFolder(repo, run), 'report.html') : '-')
    if (out === '-') return this.report({ id: run.id, format, path: null, text }, () => text)
    const path = resolve(out)
    save(path, `${text}\n`, isPrivate)
    if (isPrivate) this.tell('The page holds transcripts, which may hold secrets. To pass it on, add --no-transcripts.')
    return this.report({ id: run.id, format, path, text: null }, () => safe(path))
  }
}
