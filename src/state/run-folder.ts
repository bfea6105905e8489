// The run as files for people to read. All of it but the transcripts is made again from the record when it is lost.
import { appendFileSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { stringify } from 'yaml'
import type { Entry } from '../engine/run/journal.ts'
import type { Run } from '../engine/run/run.ts'
import { summarize } from '../engine/run/summarize.ts'
import { entryAsMarkdown } from '../engine/run/timeline.ts'
import type { Repository } from '../git/repository.ts'
import { offerAnswerFile } from './answer-file.ts'
import { replaceFile } from './files.ts'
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

function writeCurrent(repo: Repository, run: Run, before?: Run): void {
  if (!before || JSON.stringify(overview(before)) !== JSON.stringify(overview(run))) {
    replaceFile(
      join(folderOf(repo, run), 'run.yaml'),
      `# A copy to read: edits here change nothing.\n${stringify(overview(run))}`,
    )
  }
  for (const { id } of run.spec.workflow.stages.filter(({ edits }) => !edits)) {
    const output = run.stages[id]?.output
    const path = outputPath(repo, run, id)
    // The person may be editing this file, so only a new text replaces it.
    const isNew = before ? output !== before.stages[id]?.output : !existsSync(path)
    if (output && isNew) replaceFile(path, `${output.trimEnd()}\n`)
  }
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
