import { closeSync, fstatSync, openSync, writeSync } from 'node:fs'
import type { Run } from '../engine/run/run.ts'
import type { Activity } from '../engine/turn.ts'
import type { Repository } from '../git/repository.ts'
import { ensureFolder, transcriptPath } from './places.ts'

const LIMIT_BYTES = 256 * 1024 * 1024

/** All that was said in one step, as plain text. It may hold secrets, so it is private and never in git. */
export class Transcript {
  readonly path: string
  private file?: number
  private bytes: number
  private kind = ''

  constructor(repo: Repository, run: Run, step: string) {
    ensureFolder(repo, run)
    this.path = transcriptPath(repo, run, step)
    this.file = openSync(this.path, 'a', 0o600)
    this.bytes = fstatSync(this.file).size
  }

  /** Chunks of one kind run together under one heading. */
  add(kind: Activity['kind'] | 'prompt' | 'error', text: string): void {
    const heading = kind === this.kind ? '' : `${this.bytes > 0 ? '\n' : ''}--- ${kind}\n`
    const streamed = kind === 'message' || kind === 'thought' || kind === 'output'
    this.kind = kind
    this.write(heading + (streamed || text.endsWith('\n') ? text : `${text}\n`))
    if (this.bytes <= LIMIT_BYTES) return
    this.write('\n[cut: a transcript holds at most 256 MiB]\n')
    this.close()
  }

  private write(text: string): void {
    try {
      if (this.file !== undefined) this.bytes += writeSync(this.file, text)
    } catch {
      // A full disk is reported by the next save, which is the one that matters.
      this.close()
    }
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file)
    this.file = undefined
  }
}
