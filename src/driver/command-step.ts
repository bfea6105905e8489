import { existsSync } from 'node:fs'
import { join, relative } from 'node:path'
import { StringDecoder } from 'node:string_decoder'
import { stripVTControlCharacters } from 'node:util'
import { runCommand } from '../agents/command.ts'
import { Excerpt } from '../engine/prompts/excerpt.ts'
import { changedPaths } from '../git/diff.ts'
import { replaceFile } from '../state/files.ts'
import { ensureFolder } from '../state/places.ts'
import { Transcript } from '../state/transcript.ts'
import type { StepContext } from './step-context.ts'

/** Tells a command what the run has changed. The list is a file, as a variable could not hold a large change. */
async function describeChange({ run, handle, workdir }: StepContext): Promise<Record<string, string>> {
  const changed = await changedPaths(workdir.repo, run.base, run.tree)
  const list = join(ensureFolder(handle.repo, run), 'changed-files.txt')
  const present = changed.filter((path) => existsSync(join(workdir.repo.root, path)))
  replaceFile(list, present.map((path) => `${path}\n`).join(''))
  return { WARPFORGE_RUN: run.id, WARPFORGE_BASE: run.base, WARPFORGE_TREE: run.tree, WARPFORGE_CHANGED_FILES: list }
}

/** Runs one of the user's commands. The code is null when it ran out of time. */
export async function runInWorkdir(
  step: string,
  command: string,
  timeoutMs: number,
  context: StepContext,
): Promise<{ code: number | null; output: string }> {
  const { run, handle, workdir, supervisor, signal } = context
  const env = await describeChange(context)
  const transcript = new Transcript(handle.repo, run, step)
  const decoder = new StringDecoder()
  const excerpt = new Excerpt()
  const onOutput = (chunk: Buffer): void => {
    const text = decoder.write(chunk)
    transcript.add('output', text)
    excerpt.add(text)
    context.onActivity({ kind: 'output', text })
  }
  try {
    const cwd = workdir.repo.root
    const { code, timedOut } = await runCommand({ command, cwd, env, timeoutMs, signal, supervisor, onOutput })
    // No code means that a signal ended it, which shells report as 128 and more.
    return {
      code: timedOut ? null : (code ?? 128),
      output: stripVTControlCharacters(excerpt.text(relative(cwd, transcript.path))),
    }
  } finally {
    transcript.close()
  }
}
