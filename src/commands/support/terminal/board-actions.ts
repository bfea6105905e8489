// What the board's keys do. Each action gives the line to show afterwards.
import { dismissRun } from '../../../driver/dismiss.ts'
import { editBrief } from '../../../driver/groups/briefs.ts'
import { answerRun, openRun, pauseRun, resumeRun, stopRun } from '../../../driver/operations.ts'
import { detach } from '../../../driver/take.ts'
import { readSteps, readTranscripts } from '../../../driver/transcripts.ts'
import { openQuestion } from '../../../engine/run/answers.ts'
import type { OverviewRun } from '../../../engine/run/overview.ts'
import { oneLine } from '../../../engine/text.ts'
import type { Repository } from '../../../git/repository.ts'
import { detailsOf } from '../../../state/run-details.ts'
import { loadRun, readJournal } from '../../../state/run-store.ts'
import type { BoardAction } from '../../../views/board.tsx'
import { runText } from '../../../views/run.ts'
import type { Style } from '../../../views/style.ts'
import { transcriptText } from '../../../views/transcript.ts'
import { openEditor } from '../editor.ts'
import { askForAnswer, presentQuestion } from './ask.ts'
import { pageDiff } from './paged-diff.ts'
import { page } from './pager.ts'
import type { Prompts } from './prompts.ts'
import { onOwnScreen } from './screen.ts'

interface Context {
  repo: Repository
  style: Style
  prompts: Prompts
}

export interface Action extends BoardAction {
  /** It needs no screen, so the board stays up meanwhile. */
  quiet?: boolean
  perform(run: OverviewRun, context: Context): Promise<string | undefined>
}

const always = (): boolean => true

/** Only `less` is known to wait for the reader. After anything else, the board would come back too soon. */
async function read(paging: Promise<string | undefined>, prompts: Prompts): Promise<undefined> {
  if ((await paging) !== 'less') await prompts.choose('', [{ value: 'back to the board', hint: '' }])
}

export const ACTIONS: Action[] = [
  {
    key: 'a',
    label: 'answer',
    suits: ({ status }) => status === 'waiting',
    async perform({ id }, { repo, style, prompts }) {
      const handle = await openRun(repo, id)
      const answer = await onOwnScreen(() => {
        process.stderr.write(`Run ${id}\n\n${presentQuestion(repo, handle.run, style)}\n\n`)
        return askForAnswer(handle.run, openQuestion(handle.run), prompts)
      })
      const trouble = answer && (await answerRun(handle, answer))
      if (trouble) throw trouble
      return answer && `Answered ${id}.`
    },
  },
  {
    key: 'Enter',
    label: 'timeline',
    suits: always,
    async perform({ id }, { repo, style, prompts }) {
      const stored = await loadRun(repo, id)
      const text = runText(await detailsOf(repo, stored.run), await readJournal(repo, stored), style)
      return read(page([`${text}\n`], { hold: true }), prompts)
    },
  },
  {
    key: 'l',
    label: 'log',
    suits: always,
    async perform({ id }, { repo, style, prompts }) {
      const state = await readSteps(repo, id)
      const steps = state.steps.map(({ id, who, end }) => ({
        value: id,
        hint: oneLine(`${who}, ${end ?? 'under way'}`),
      }))
      if (steps.length === 0) return `No step of ${id} has started.`
      const step = await onOwnScreen(() => prompts.choose(`Which step of ${id}?`, steps.reverse()))
      if (step) await read(page(transcriptText(readTranscripts(repo, state, { step }), style), { hold: true }), prompts)
    },
  },
  {
    key: 'd',
    label: 'diff',
    suits: ({ base, tree }) => base !== tree,
    perform: async ({ id }, { repo, prompts }) => read(pageDiff(repo, (await loadRun(repo, id)).run, true), prompts),
  },
  {
    key: 'p',
    label: 'pause',
    quiet: true,
    suits: ({ status }) => status === 'running',
    perform: ({ id }, { repo }) => pauseRun(repo, id, false).then(() => `${id} pauses when its current step ends.`),
  },
  {
    key: 'r',
    label: 'resume',
    quiet: true,
    suits: ({ status }) => status === 'paused' || status === 'interrupted',
    perform: async ({ id }, { repo }) => detach(await resumeRun(repo, id)).then(() => `Resumed ${id}.`),
  },
  {
    key: 'c',
    label: 'change one thing',
    suits: ({ section }) => section === 'needs_review',
    async perform({ id }, { repo, prompts }) {
      const note = await onOwnScreen(() => prompts.type(`What should ${id} change?`, true))
      return note && detach(await resumeRun(repo, id, note)).then(() => `Resumed ${id}.`)
    },
  },
  {
    key: 's',
    label: 'stop',
    suits: ({ status }) => status !== 'finished',
    async perform({ id }, { repo, prompts }) {
      const options = [
        { value: 'no', hint: '' },
        { value: 'stop', hint: 'its edits stay in place' },
      ]
      if ((await onOwnScreen(() => prompts.choose(`Stop ${id}?`, options))) !== 'stop') return undefined
      return stopRun(repo, id).then(() => `Stopped ${id}.`)
    },
  },
  {
    key: 'x',
    label: 'dismiss',
    quiet: true,
    suits: ({ section }) => section === 'needs_review',
    perform: ({ id }, { repo }) => dismissRun(repo, id).then(() => `Dismissed ${id}. Its files are left as they are.`),
  },
  {
    key: 'b',
    label: 'brief',
    suits: ({ group }) => group !== null,
    async perform({ group }, { repo }) {
      const { changed, warnings } = await editBrief(repo, `${group}`, openEditor)
      return [changed ? `Wrote a new revision of the brief of ${group}.` : 'The brief is unchanged.', ...warnings].join(
        '\n',
      )
    },
  },
]
