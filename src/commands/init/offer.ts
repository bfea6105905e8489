import type { Repository } from '../../git/repository.ts'
import { workingFiles } from '../../state/project-files.ts'
import { loadSettings } from '../../state/settings.ts'
import { agreeOn } from './dialogue.ts'
import { propose } from './proposal.ts'
import { writeProposal } from './write.ts'

/** Offers `init` where it has something to add, and gives the paths that were written. */
export async function offerInit(repo: Repository, agent?: string): Promise<string[]> {
  const loaded = await loadSettings(workingFiles(repo))
  const proposal = await propose(repo, loaded, agent)
  if (proposal.checks.length === 0 && !proposal.reviewer) return []
  const agreed = await agreeOn(proposal, 'No, run without it')
  return agreed ? writeProposal(repo, agreed, true) : []
}
