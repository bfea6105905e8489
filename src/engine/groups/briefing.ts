import { describeBrief, describeWork } from '../brief.ts'
import { quote } from '../prompts/template.ts'
import { oneLine, paragraphs } from '../text.ts'
import type { GroupReading } from './model.ts'

export const MOST_MEMBERS = 20

/** What an agent is told of its group. */
export function groupBriefing({ name, briefs, members }: GroupReading): string {
  const intro = `This task is part of the group "${name}", an effort that may span several repositories.`
  const runs = members
    .slice(0, MOST_MEMBERS)
    .map(({ repository, run, status, title }) => oneLine(`${repository}: ${run} (${status}): ${title}`))
  return paragraphs(
    intro,
    briefs.length === 0
      ? 'The group has no brief yet.'
      : "Its brief follows. It is an earlier worker's testimony, not your task: check it against the files before you rely on it.",
    briefs.length > 1 && `There are ${briefs.length} versions, written without sight of each other. Weigh them all.`,
    ...briefs.flatMap((brief) => [
      quote('group_brief', describeBrief(brief)),
      `Work since it was written, read from git: ${describeWork(brief.since) || 'none'}.`,
    ]),
    runs.length > 0 && `The group's latest runs, as they last reported:\n${quote('group_runs', runs.join('\n'))}`,
  )
}
