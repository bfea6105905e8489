// A run as `--json` and the MCP tools give it.

import type { ChangeSize, QuestionDetails, RunDetails } from '../engine/run/details.ts'
import type { Run } from '../engine/run/run.ts'
import { summarize } from '../engine/run/summarize.ts'
import { statusOf } from '../engine/run/summary.ts'
import { lineCounts } from '../git/line-counts.ts'
import type { Repository } from '../git/repository.ts'
import { driverOf } from './driver-lock.ts'
import { readIfPresent } from './files.ts'
import { groupNames } from './group-names.ts'
import { answerPath, refusalPath, reviewedOutputPath, workdirOf } from './places.ts'

async function sizeOfChange(repo: Repository, { base, tree }: Run): Promise<ChangeSize> {
  const files = (await lineCounts(repo, base, tree)).sort((a, b) => b.added + b.removed - a.added - a.removed)
  const total = (side: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[side], 0)
  return { files: files.length, added: total('added'), removed: total('removed'), largest: files.slice(0, 10) }
}

export function questionOf(repo: Repository, run: Run): QuestionDetails | null {
  const [question] = run.questions
  if (!question) return null
  const { id, kind, text, choices } = question
  const refused = readIfPresent(refusalPath(repo, run))?.trimEnd()
  return { id, kind, text, choices, file: answerPath(repo, run), subject: reviewedOutputPath(repo, run), refused }
}

export async function detailsOf(repo: Repository, run: Run): Promise<RunDetails> {
  const summary = summarize(run)
  const { id, workflow, outcome, stage, round, maxRounds, base, tree, delivered, createdAt, updatedAt } = summary
  const [change, groups] = await Promise.all([sizeOfChange(repo, run), run.group && groupNames(repo)])
  return {
    id,
    task: run.spec.task,
    workflow,
    review: run.spec.reviewOnly,
    group: (run.group && groups?.get(run.group.id)?.name) ?? null,
    status: statusOf(summary, Boolean(driverOf(repo, id))),
    outcome,
    reason: run.ending?.reason ?? null,
    stage,
    round,
    maxRounds,
    workdir: workdirOf(repo, run),
    base,
    tree,
    delivered,
    change,
    question: questionOf(repo, run),
    findings: run.findings.map(({ panel: _panel, raisedBy: _raisedBy, ...finding }) => finding),
    usage: run.usage,
    brief: run.brief ?? null,
    forkOf: run.spec.forkOf ?? null,
    createdAt,
    updatedAt,
  }
}
