// A run as `--json` and the MCP tools give it.

import type { RunDetails } from '../engine/run/details.ts'
import type { Run } from '../engine/run/run.ts'
import { summarize } from '../engine/run/summarize.ts'
import { statusOf } from '../engine/run/summary.ts'
import type { Repository } from '../git/repository.ts'
import { driverOf } from './driver-lock.ts'
import { readIfPresent } from './files.ts'
import { groupNames } from './group-names.ts'
import { answerPath, refusalPath, reviewedOutputPath, workdirOf } from './places.ts'

export async function detailsOf(repo: Repository, run: Run): Promise<RunDetails> {
  const summary = summarize(run)
  const { id, workflow, outcome, stage, round, maxRounds, base, tree, createdAt, updatedAt } = summary
  const [question] = run.questions
  return {
    id,
    task: run.spec.task,
    workflow,
    group: (run.group && (await groupNames(repo)).get(run.group.id)?.name) ?? null,
    status: statusOf(summary, Boolean(driverOf(repo, id))),
    outcome,
    reason: run.ending?.reason ?? null,
    stage,
    round,
    maxRounds,
    workdir: workdirOf(repo, run),
    ownWorktree: Boolean(run.spec.worktree),
    base,
    tree,
    question: question
      ? {
          id: question.id,
          kind: question.kind,
          text: question.text,
          choices: question.choices,
          file: answerPath(repo, run),
          subject: reviewedOutputPath(repo, run),
          refused: readIfPresent(refusalPath(repo, run))?.trimEnd(),
        }
      : null,
    findings: run.findings.map(({ panel: _panel, raisedBy: _raisedBy, ...finding }) => finding),
    usage: run.usage,
    createdAt,
    updatedAt,
  }
}
