import { Command, Option } from 'clipanion'
import { pickStep, readSteps, readTranscripts, type Steps } from '../driver/transcripts.ts'
import type { Run } from '../engine/run/run.ts'
import { findStep } from '../engine/run/step-records.ts'
import type { Repository } from '../git/repository.ts'
import { pickRun } from '../state/run-list.ts'
import { styleOf } from '../views/style.ts'
import { transcriptJson, transcriptText } from '../views/transcript.ts'
import { ReportingCommand } from './support/command.ts'
import { page, pour } from './support/terminal/pager.ts'

export default class LogCommand extends ReportingCommand {
  static override paths = [['log']]
  static override usage = Command.Usage({
    category: 'Results',
    description: "Read what was said and done in a run's steps",
    details: 'STEP is a number from `warpforge show`, or a stage, kind or agent for its latest step. Without it, all.',
    examples: [
      ['Step 2 of a run', '$0 log fix-login 2'],
      ['The latest review of the latest run', '$0 log review'],
      ['As it happens, from step to step', '$0 log --follow'],
    ],
  })

  run = Option.String({ required: false })
  step = Option.String({ required: false })
  follow = Option.Boolean('-f,--follow', false, { description: 'Go on until the step or the run ends' })

  /** A lone argument that names no run may name a step of the latest. */
  private async choose(repo: Repository): Promise<{ state: Steps; typed?: string }> {
    try {
      return { state: await readSteps(repo, await pickRun(repo, this.run)), typed: this.step }
    } catch (error) {
      const latest = async (): Promise<Steps> => readSteps(repo, await pickRun(repo, undefined))
      const state = this.run && !this.step && (await latest().catch(() => undefined))
      if (!state || !findStep(state.steps, `${this.run}`)) throw error
      return { state, typed: this.run }
    }
  }

  async perform(): Promise<undefined> {
    const repo = await this.repository()
    const { state, typed } = await this.choose(repo)
    const { id } = state.run
    const step = typed === undefined ? undefined : pickStep(state, typed)
    const onQuestion = ({ questions }: Run): void =>
      this.tell(`\nRun ${id} waits for your answer (${questions[0]?.kind}). Read it: warpforge show ${id}`)
    const pieces = readTranscripts(repo, state, { step, follow: this.follow ? { onQuestion } : undefined })
    if (state.steps.length === 0 && !this.follow) this.tell(`No step of run ${id} has started.`)
    if (this.json) await pour(transcriptJson(id, pieces))
    else await (this.follow ? pour : page)(transcriptText(pieces, await styleOf(process.stdout)))
  }
}
