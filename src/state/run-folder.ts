// The run as files for people to read. All of it but the transcripts is made again from the record when it is lost.
import { appendFileSync, existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { stringify } from 'yaml'
import type { Entry } from '../engine/run/journal.ts'
import type { Run } from '../engine/run/run.ts'
import { summarize } from '../engine/run/summarize.ts'
import { entryAsMarkdown } from '../engine/run/timeline.ts'
import type { Repository } from '../git/repository.ts'
import { offerAnswerFile } from './answer-file.ts'
import { readIfPresent, replaceFile } from './files.ts'
import { ensureFolder, folderOf, hasFolder, outputPath } from './places.ts'
import { readJournal, type StoredRun } from './run-store.ts'

const PAGES: Record<string, (entry: Entry) => boolean> = {
  'timeline.md': () => true,
  'verdicts.md': (entry) =>
    ('review' in entry && Boolean(entry.review)) || entry.type === 'findings' || entry.type === 'finished',
}

const overview = (run: Run): object => {
  const { id, workflow, status, outcome, question, stage, round, maxRounds } = summarize(run)
  return { id, task: run.spec.task, workflow, status, outcome, question, stage, round, maxRounds }
}

const outputsOf = (repo: Repository, run: Run): { stage: string; path: string; text: string }[] =>
  run.spec.workflow.stages
    .filter(({ id, edits }) => !edits && run.stages[id]?.output)
    .map(({ id }) => ({ stage: id, path: outputPath(repo, run, id), text: `${run.stages[id]?.output.trimEnd()}` }))

/** Comes before the save: after a kill, an old plan.md would pass for the person's edit of the new plan. */
export function clearOldOutputs(repo: Repository, before: Run, run: Run): void {
  for (const { stage, path, text } of outputsOf(repo, run)) {
    const isNew = run.stages[stage]?.output !== before.stages[stage]?.output
    if (isNew && readIfPresent(path)?.trimEnd() !== text) rmSync(path, { force: true })
  }
}

function writeCurrent(repo: Repository, run: Run, before?: Run): void {
  if (!before || JSON.stringify(overview(before)) !== JSON.stringify(overview(run))) {
    replaceFile(
      join(folderOf(repo, run), 'run.yaml'),
      `# A copy to read: edits here change nothing.\n${stringify(overview(run))}`,
    )
  }
  // The person may be editing these files, so one that is there stays.
  for (const { path, text } of outputsOf(repo, run)) if (!existsSync(path)) replaceFile(path, `${text}\n`)
  if (!before || before.questions[0]?.id !== run.questions[0]?.id) offerAnswerFile(repo, run, Boolean(before))
}

export async function writeFolder(repo: Repository, stored: StoredRun): Promise<void> {
  const { run } = stored
  const journal = await readJournal(repo, stored)
  const folder = ensureFolder(repo, run)
  for (const [name, belongs] of Object.entries(PAGES)) {
    replaceFile(join(folder, name), `# ${run.id}\n\n${journal.filter(belongs).map(entryAsMarkdown).join('')}`)
  }
  writeCurrent(repo, run)
}

export async function updateFolder(repo: Repository, stored: StoredRun, before: Run, entries: Entry[]): Promise<void> {
  if (!hasFolder(repo, stored.run)) await writeFolder(repo, stored)
  else {
    for (const [name, belongs] of Object.entries(PAGES)) {
      const text = entries.filter(belongs).map(entryAsMarkdown).join('')
      if (text) appendFileSync(join(folderOf(repo, stored.run), name), text)
    }
  }
  writeCurrent(repo, stored.run, before)
}
