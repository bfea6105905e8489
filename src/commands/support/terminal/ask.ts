// Puts a run's open question to the person at the terminal, for the live view and the board alike.
import { installedAgents } from '../../../agents/catalog.ts'
import { describeReport, isBlocking } from '../../../engine/findings/finding.ts'
import type { Answer } from '../../../engine/run/events.ts'
import type { Question, Run } from '../../../engine/run/run.ts'
import { firstBytes, oneLine, paragraphs } from '../../../engine/text.ts'
import type { Repository } from '../../../git/repository.ts'
import { readIfPresent } from '../../../state/files.ts'
import { adaptersDirectory } from '../../../state/home.ts'
import { questionOf } from '../../../state/run-details.ts'
import { CHOICE_HINTS, questionText } from '../../../views/question.ts'
import { findingsText } from '../../../views/run.ts'
import { safe } from '../../../views/safe.ts'
import type { Style } from '../../../views/style.ts'
import type { Prompts } from './prompts.ts'

const SUBJECT_BYTES = 16_000

/** The question, after what it is about: the text to approve, or the findings that could be waived. */
export function presentQuestion(repo: Repository, run: Run, style: Style): string {
  const question = questionOf(repo, run)
  if (!question) return ''
  const subject = (question.subject && readIfPresent(question.subject)?.trim()) ?? ''
  const start = firstBytes(subject, SUBJECT_BYTES)
  return paragraphs(
    style.wrap(safe(start === subject ? subject : `${start}\n...`), '  │ '),
    questionText(question, style),
    question.choices.includes('waive') && findingsText(run.findings.filter(isBlocking), style),
  )
}

/** What a choice needs besides its name, or undefined if the person went back. */
async function followUp(choice: string, run: Run, prompts: Prompts): Promise<Partial<Answer> | undefined> {
  const withNote = async (title: string, required: boolean, rest = {}): Promise<Partial<Answer> | undefined> => {
    const note = await prompts.type(title, required)
    return note === undefined ? undefined : { ...rest, note }
  }
  switch (choice) {
    case 'extend': {
      const title = run.questions[0]?.about === 'budget' ? 'How many more budgets?' : 'How many more rounds?'
      const rounds = await prompts.choose(
        title,
        [...'12345'].map((value) => ({ value, hint: '' })),
      )
      return rounds ? withNote('Any guidance for the agents?', false, { rounds: Number(rounds) }) : undefined
    }
    case 'waive': {
      const open = run.findings
        .filter(isBlocking)
        .map(({ id, ...report }) => ({ value: id, hint: oneLine(describeReport(report)) }))
      const findings = open.length > 1 ? await prompts.chooseSome('Which findings?', open) : []
      return findings && withNote('Why? The verdict will show it.', true, { findings })
    }
    case 'switch': {
      const installed = installedAgents(adaptersDirectory()).map(({ id }) => id)
      const agents = [...new Set([...installed, ...Object.keys(run.spec.settings.agentTemplates), run.spec.lead.agent])]
      const agent = await prompts.choose(
        'To which agent?',
        agents.map((value) => ({ value, hint: '' })),
      )
      return agent ? { agent } : undefined
    }
    case 'reject':
      return withNote('What should change?', false)
    default:
      return {}
  }
}

/** Undefined if the person leaves the question unanswered. */
export async function askForAnswer(run: Run, { id, choices }: Question, prompts: Prompts): Promise<Answer | undefined> {
  const options = choices.map((value) => ({ value, hint: CHOICE_HINTS[value] ?? '' }))
  for (;;) {
    const answer = await (choices.length > 0
      ? prompts.choose('Your answer', options)
      : prompts.type('Your answer', true))
    if (!answer) return undefined
    const rest = choices.length > 0 ? await followUp(answer, run, prompts) : {}
    if (rest) return { question: id, answer, ...rest }
  }
}
