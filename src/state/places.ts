// Where a run's files are, worked out anew each time, so that a repository can be moved.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Run } from '../engine/run/run.ts'
import { summarize } from '../engine/run/summarize.ts'
import { checkInPlace, type Repository } from '../git/repository.ts'
import { checkoutRoot } from '../git/worktrees.ts'
import { ensureIgnoredFolder, readIfPresent } from './files.ts'

/** The checkout that the run was started in, or this one if that is gone. */
export const homeOf = (repo: Repository, { spec }: Run): string => checkoutRoot(repo, spec.checkout) ?? repo.root

export const workdirOf = (repo: Repository, run: Run): string => run.spec.worktree ?? homeOf(repo, run)

export const folderOf = (repo: Repository, run: Run): string => join(homeOf(repo, run), '.warpforge', 'runs', run.id)

export const hasFolder = (repo: Repository, run: Run): boolean => existsSync(join(folderOf(repo, run), 'timeline.md'))

/** Whether a process was killed after it saved the run's status, and before it had written the folder. */
export function isFolderBehind(repo: Repository, run: Run): boolean {
  const { status } = summarize(run)
  const overview = readIfPresent(join(folderOf(repo, run), 'run.yaml'))
  return !overview?.includes(`\nstatus: ${status}\n`) || (status === 'waiting' && !existsSync(answerPath(repo, run)))
}

export function ensureFolder(repo: Repository, run: Run): string {
  checkInPlace(repo)
  return ensureIgnoredFolder(homeOf(repo, run), 'runs', run.id)
}

export const answerPath = (repo: Repository, run: Run): string => join(folderOf(repo, run), 'answer.yaml')

export const transcriptPath = (repo: Repository, run: Run, step: string): string =>
  join(folderOf(repo, run), `${step}.log`)

/** Where a stage that only reads leaves its text, such as plan.md. */
export const outputPath = (repo: Repository, run: Run, stage: string): string =>
  join(folderOf(repo, run), stage === 'plan' ? 'plan.md' : `${stage}.output.md`)

/** The text that the open question asks the person to approve, if it is about one. */
export function reviewedOutputPath(repo: Repository, run: Run): string | undefined {
  const [question] = run.questions
  const stage = question?.about === 'approval' && run.spec.workflow.stages.find(({ id }) => id === question.stage)
  return stage && !stage.edits ? outputPath(repo, run, stage.id) : undefined
}

export const refusalPath = (repo: Repository, run: Run): string => join(folderOf(repo, run), 'answer-refused.txt')
