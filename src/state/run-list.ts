// Lists and names runs from their one-line summaries alone, with one git process however many there are.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { Refusal } from '../engine/refusal.ts'
import { type Status, type Summary, statusOf } from '../engine/run/summary.ts'
import { areTexts, isTime } from '../engine/stored-json.ts'
import { didYouMean } from '../engine/suggest.ts'
import { nameSome } from '../engine/text.ts'
import { listRefs } from '../git/refs.ts'
import { type Repository, resolveRevision } from '../git/repository.ts'
import { liveDrivers } from './driver-lock.ts'

export const RUN_REFS = 'refs/warpforge/runs/'

export type ListedRun = Omit<Summary, 'status'> & { status: Status }
export interface RunList {
  /** The latest first. */
  runs: ListedRun[]
  unreadable: { id: string; error: string }[]
}

function checkFormat(format: unknown): void {
  if (format === 1) return
  throw new Error(typeof format === 'number' ? `it has format ${format}, of a newer Warpforge` : 'it is damaged')
}

export async function listRuns(repo: Repository, pattern = ''): Promise<RunList> {
  // Read before and after, so that a driver that starts or ends meanwhile does not look like a crash.
  const before = liveDrivers(repo)
  const refs = await listRefs(repo, RUN_REFS + pattern)
  const driven = new Set([...before, ...liveDrivers(repo)].map(({ run }) => run))
  const list: RunList = { runs: [], unreadable: [] }
  for (const { name, message } of refs) {
    const id = name.slice(RUN_REFS.length)
    try {
      const summary: Summary = JSON.parse(message)
      checkFormat(summary?.format)
      if (!areTexts(summary.task, summary.status, summary.base, summary.tree) || !isTime(summary.createdAt))
        throw new SyntaxError()
      list.runs.push(Object.assign(summary, { id, status: statusOf(summary, driven.has(id)) }))
    } catch (error) {
      list.unreadable.push({ id, error: error instanceof SyntaxError ? 'it is damaged' : (error as Error).message })
    }
  }
  list.runs.sort((a, b) => b.createdAt - a.createdAt)
  return list
}

// File times are coarse, so a second write may leave a fresh one as it is.
const FRESH_MS = 50

/** Differs once a run's record, or one of these other parts of the git directory, has changed. It starts no process. */
export function recordsStamp({ commonDir }: Repository, others: string[] = []): string {
  const times = [RUN_REFS, 'packed-refs', 'reftable', ...others].map(
    (path) => statSync(join(commonDir, path), { throwIfNoEntry: false })?.mtimeMs ?? 0,
  )
  return `${times} ${times.some((time) => Math.abs(Date.now() - time) < FRESH_MS) && Date.now()}`
}

export interface Wish {
  /** Completes "no run is ...". Without `fits`, the latest run is taken. */
  what: string
  fits: (run: ListedRun) => boolean
}

/** What people type for a run: its first word, its first two, and so on. */
const namesOf = (id: string): string[] => id.split('-').map((_, last, words) => words.slice(0, last + 1).join('-'))

/** The run that an id or a prefix names. With neither, the only one that fits the wish, or the latest. */
export async function pickRun(repo: Repository, typed: string | undefined, wish?: Wish): Promise<string> {
  // A name that fits is found without reading every run.
  const plain = typed && /^[\w-]+$/.test(typed)
  if (plain && (await resolveRevision(repo, RUN_REFS + typed))) return typed
  const named = plain ? await listRuns(repo, `${typed}*`) : undefined
  const { runs, unreadable } = named?.runs.length ? named : await listRuns(repo)
  const ids = [...runs, ...unreadable].map(({ id }) => id)
  if (typed && ids.includes(typed)) return typed
  const unnamed = (wish ? runs.filter(wish.fits) : runs.slice(0, 1)).map(({ id }) => id)
  const candidates = typed === undefined ? unnamed : ids.filter((id) => typed && id.startsWith(typed))
  const [only, second] = candidates
  if (second) throw new Refusal(`Several runs fit: ${nameSome(candidates)}.`, `Name one of them, such as ${only}.`)
  if (only) return only
  if (ids.length === 0)
    throw new Refusal(
      `This repository has no ${typed ? `run "${typed}"` : 'runs yet'}.`,
      'Start one: warpforge run "TASK"',
    )
  const message =
    typed === undefined
      ? `No run is ${wish?.what ?? 'readable'}.`
      : `There is no run "${typed}".${didYouMean(typed, ids.flatMap(namesOf))}`
  throw new Refusal(message, 'See them all: warpforge list')
}
