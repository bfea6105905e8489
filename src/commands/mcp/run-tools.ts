import type { McpServer } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { answerForPerson, startForPerson } from '../../driver/delegated.ts'
import { openRun, pauseRun, resumeRun, stopRun } from '../../driver/operations.ts'
import type { RunHandle } from '../../driver/run-handle.ts'
import { detach } from '../../driver/take.ts'
import { overviewAsList } from '../../engine/run/overview.ts'
import type { Repository } from '../../git/repository.ts'
import { overviewOf } from '../../state/overview.ts'
import { detailsOf } from '../../state/run-details.ts'
import { addTool, READS } from './tool.ts'

const text = (meaning: string) => z.string().optional().describe(meaning)
const run = z.string().describe("The run's id, or the start of it")

const details = (handle: RunHandle) => detailsOf(handle.repo, handle.run)

export function addRunTools(server: McpServer, repo: Repository, group: string | undefined): void {
  addTool(server, 'start_run', {
    description:
      'Give a task to coding agents, which implement, check, review and fix it in the background. Returns at once: follow it with show_run. Unless it has a worktree it edits this checkout, so leave the files alone meanwhile.',
    input: {
      task: z.string().describe('All that the agents need: they do not see this conversation'),
      workflow: text("The workflow's id (default: review-loop)"),
      agent: text("The lead agent's id"),
      model: text("The lead agent's model"),
      worktree: z.boolean().optional().describe('Work in a new linked worktree of HEAD'),
    },
    async perform(request) {
      const { handle, warnings } = await startForPerson(repo, { ...request, group })
      return { ...(await details(handle)), warnings }
    },
  })

  addTool(server, 'list_runs', {
    description: "List this repository's runs, with those that need the person first.",
    input: { limit: z.int().min(1).default(30).describe('The most runs to list') },
    annotations: READS,
    async perform({ limit }) {
      const runs = overviewAsList(await overviewOf([repo]))
      return { runs: runs.slice(0, limit), total: runs.length }
    },
  })

  addTool(server, 'show_run', {
    description: "Show a run's status, outcome, open question, findings and own brief. Without `run`, the latest.",
    input: { run: run.optional() },
    annotations: READS,
    async perform(input) {
      const handle = await openRun(repo, input.run)
      return { ...(await details(handle)), brief: handle.run.brief ?? null }
    },
  })

  addTool(server, 'pause_run', {
    description: 'Pause a run when its current step ends.',
    input: { run, now: z.boolean().default(false).describe('Cancel the turn in flight') },
    perform: async (input) => details(await pauseRun(repo, input.run, input.now)),
  })

  addTool(server, 'resume_run', {
    description: 'Go on with a run in the background. With a note, this also reopens a finished one for a change.',
    input: { run, note: text("The person's guidance for the next step") },
    async perform(input) {
      const driving = await resumeRun(repo, input.run, input.note)
      await detach(driving)
      return details(driving.handle)
    },
  })

  addTool(server, 'stop_run', {
    description: 'End a run and its agents. Its edits stay in place.',
    input: { run },
    perform: async (input) => details(await stopRun(repo, input.run)),
  })

  addTool(server, 'answer_run', {
    description:
      "Answer a run's open question. Only the person can grant a permission, waive a finding or answer an approval question.",
    input: {
      run,
      answer: z.string().describe("One of the question's choices, or free text if it has none"),
      question: text("The question's id, so that the answer cannot go to a later one"),
      rounds: z.int().optional().describe('With extend: 1 to 5'),
      note: text('Guidance for the agents'),
      agent: text('With switch: the agent that takes over'),
    },
    async perform({ run: typed, ...answer }) {
      const handle = await openRun(repo, typed)
      const trouble = await answerForPerson(handle, answer)
      return { ...(await details(handle)), warnings: trouble ? [trouble.message] : [] }
    },
  })
}
