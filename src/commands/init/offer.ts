import type { Repository } from '../../git/repository.ts'
import { workingFiles } from '../../state/project-files.ts'
import { loadSettings } from '../../state/settings.ts'
import { agreeOn } from './dialogue.ts'
import { propose } from './proposal.ts'
import { describeWritten, writeProposal } from './write.ts'

/** Offers `init` where it has something to add, and says what was written, if anything. */
export async function offerInit(repo: Repository, agent?: string): Promise<string | undefined> {
  const loaded = await loadSettings(workingFiles(repo))
  const proposal = await propose(repo, loaded, agent)
  if (proposal.checks.length === 0 && !proposal.reviewer) return undefined
  const agreed = await agreeOn(proposal, 'No, run without it')
  return agreed && describeWritten(writeProposal(repo, agreed, true))
}
