// Reads the transcripts of a run's steps, as they are or as they grow.
import { createReadStream, existsSync, statSync } from 'node:fs'
import { StringDecoder } from 'node:string_decoder'
import { setTimeout as sleep } from 'node:timers/promises'
import { quote } from 'shell-quote'
import { openSessionCommand } from '../agents/catalog.ts'
import { Refusal } from '../engine/refusal.ts'
import type { Run } from '../engine/run/run.ts'
import { findStep, type StepRecord, stepRecords, type TranscriptPiece } from '../engine/run/step-records.ts'
import { nameSome } from '../engine/text.ts'
import type { Repository } from '../git/repository.ts'
import { driverOf } from '../state/driver-lock.ts'
import { transcriptPath, workdirOf } from '../state/places.ts'
import { recordsStamp } from '../state/run-list.ts'
import { loadRun, readJournal } from '../state/run-store.ts'
import { agentNamed } from './agent-named.ts'

const POLL_MS = 100

export interface Steps {
  run: Run
  steps: StepRecord[]
}

export async function readSteps(repo: Repository, id: string): Promise<Steps> {
  const stored = await loadRun(repo, id)
  return { run: stored.run, steps: stepRecords(await readJournal(repo, stored)) }
}

export function pickStep({ run, steps }: Steps, typed: string): string {
  const step = findStep(steps, typed)
  if (step) return step.id
  const latest = steps.map(({ id }) => id).reverse()
  throw new Refusal(
    `Run ${run.id} has no step "${typed}".`,
    steps.length > 0 ? `Name one of ${nameSome(latest)}.` : `None has started. See: warpforge show ${run.id}`,
  )
}

function openCommand(repo: Repository, run: Run, { id, agent, session }: StepRecord): string | undefined {
  const current = run.steps.find((step) => step.id === id)
  const known = session ?? (current && 'seat' in current ? run.sessions[current.seat]?.id : undefined)
  const command = agent && known && openSessionCommand(agentNamed(agent, run.spec.settings), known)
  return command ? `cd ${quote([workdirOf(repo, run)])} && ${command}` : undefined
}

/** Remembers how far each transcript has been read. */
class Reader {
  private readonly read = new Map<string, { bytes: number; decoder: StringDecoder }>()
  private current?: string

  /** With `patient`, it stays at a step until that ends, so that steps that run side by side are not mixed. */
  async *news(repo: Repository, { run, steps }: Steps, patient: boolean): AsyncGenerator<TranscriptPiece> {
    for (const step of steps) {
      const file = transcriptPath(repo, run, step.id)
      const waitFor = patient && !step.end
      const place = this.read.get(step.id) ?? { bytes: 0, decoder: new StringDecoder() }
      const grew = (statSync(file, { throwIfNoEntry: false })?.size ?? 0) > place.bytes
      if ((grew || !(waitFor || this.read.has(step.id))) && this.current !== step.id) {
        this.read.set(step.id, place)
        this.current = step.id
        yield { ...step, file, open: openCommand(repo, run, step), missing: step.end && !existsSync(file) }
      }
      for await (const chunk of grew ? createReadStream(file, { start: place.bytes }) : []) {
        place.bytes += chunk.length
        yield { text: place.decoder.write(chunk) }
      }
      if (waitFor) return
    }
  }
}

export interface Reading {
  /** A step's id. Without one, every step is read. */
  step?: string
  /** Goes on until the step ends or the run's driver leaves. */
  follow?: { onQuestion(run: Run): void }
}

export async function* readTranscripts(
  repo: Repository,
  first: Steps,
  { step, follow }: Reading,
): AsyncGenerator<TranscriptPiece> {
  const reader = new Reader()
  let state = first
  let stamp: string | undefined
  let asked: string | undefined
  for (;;) {
    // Looked at first, so that all that a leaving driver wrote is still read.
    const driven = follow && driverOf(repo, first.run.id)
    if (follow && stamp !== recordsStamp(repo)) {
      stamp = recordsStamp(repo)
      state = await readSteps(repo, first.run.id)
    }
    const { run } = state
    const steps = state.steps.filter(({ id }) => !step || id === step)
    const goesOn = Boolean(driven) && !run.ending && (!step || run.steps.some(({ id }) => id === step))
    yield* reader.news(repo, { run, steps }, goesOn)
    if (!goesOn) return
    if (run.questions[0] && run.questions[0].id !== asked) follow?.onQuestion(run)
    asked = run.questions[0]?.id
    await sleep(POLL_MS)
  }
}
