import { createReadStream, existsSync } from 'node:fs'
import { join } from 'node:path'
import { Option } from 'clipanion'
import { type Prepared, prepareRun, type RunRequest } from '../../driver/prepare.ts'
import { startRun } from '../../driver/start.ts'
import { Refusal } from '../../engine/refusal.ts'
import { TASK_BYTES } from '../../engine/run/task.ts'
import type { Repository } from '../../git/repository.ts'
import { readAttachments } from '../../state/attachments.ts'
import { WORKSPACE_FILES } from '../../state/project-files.ts'
import { offerAdapters } from './adapters.ts'
import { DrivingCommand } from './driving.ts'
import { canAsk, confirmTrust } from './trust.ts'
import { warn } from './warnings.ts'

async function readTask(file: string): Promise<string> {
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
      chunks.push(chunk)
      size += chunk.length
      // One chunk past the limit is enough for the task to be refused.
      if (size > TASK_BYTES) break
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks), { stream: size > TASK_BYTES })
  } catch (error) {
    throw new Refusal(
      `The task cannot be read from ${file}: ${(error as Error).message}`,
      'Give --file a UTF-8 text file, or - for standard input.',
    )
  }
}

/** A command that starts a new run. */
export abstract class StartingCommand extends DrivingCommand {
  file = Option.String('--file', { description: 'Read the task from this file, or - for standard input' })
  workflow = Option.String('--workflow', { description: 'The workflow (default: review-loop)' })
  agent = Option.String('--agent', { description: 'The lead agent, for every part that names none' })
  model = Option.String('--model', { description: "The lead agent's model" })
  attach = Option.Array('--attach', [], {
    description: 'Give the first stage a file, lines of one (PATH:10-20) or an image',
  })
  group = Option.String('--group', { description: 'Run in this group, with its brief' })
  worktree = Option.Boolean('--worktree', false, { description: 'Work in a new linked worktree of HEAD' })
  trust = Option.Boolean('--trust', false, { description: "Trust the commands in the repository's files, this once" })

  /** What the options ask for. */
  async request(repo: Repository, typed: string | undefined, otherwise = ''): Promise<RunRequest> {
    if (typed !== undefined && this.file !== undefined)
      throw new Refusal('There are two tasks: one typed, and one in --file.', 'Give only one.')
    const { workflow, agent, model, group, worktree } = this
    const task = this.file === undefined ? (typed ?? otherwise) : await readTask(this.file)
    return {
      task,
      workflow,
      agent,
      model,
      group,
      worktree,
      attachments: await readAttachments(repo, process.cwd(), this.attach),
    }
  }

  async start(repo: Repository, request: RunRequest): Promise<number> {
    const prepared = await prepareRun(repo, request)
    const { review } = request
    const { settings, workflow } = prepared.spec
    const unchecked =
      settings.checks.length === 0 &&
      !workflow.stages.some(({ checks }) => checks.some(({ kind }) => kind === 'command'))
    const has = (path: string): boolean => existsSync(join(repo.root, path))
    if (unchecked && review?.base && WORKSPACE_FILES.some(has))
      this.tell('hint: With --base, the configuration is that of the merge base, which has no `checks`.')
    const isFirst = unchecked && !review && !this.json && ![...WORKSPACE_FILES, '.warpforge/runs'].some(has)
    const changed = isFirst && (await this.welcome(repo))
    return this.startPrepared(repo, changed ? await prepareRun(repo, request) : prepared)
  }

  /** Offers `init` before a checkout's first run, so that its files are no part of the change. True if it wrote any. */
  private async welcome(repo: Repository): Promise<boolean> {
    if (!canAsk()) {
      this.tell("hint: No checks are configured. `warpforge init` finds this project's tests and linters.")
      return false
    }
    const written = await (await import('../init/offer.ts')).offerInit(repo, this.agent)
    if (written) this.tell(`${written}\n`)
    return Boolean(written)
  }

  async startPrepared(repo: Repository, prepared: Prepared): Promise<number> {
    warn(this, prepared.warnings)
    if (prepared.untrusted) await confirmTrust(prepared.untrusted, { trust: this.trust })
    await offerAdapters(prepared.agents)
    return this.drive(await startRun(repo, prepared))
  }
}
