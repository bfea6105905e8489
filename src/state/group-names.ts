import type { Repository } from '../git/repository.ts'
import { listGroups, liveGroups } from './groups/read.ts'

/** The groups that exist, by id. It takes one git process, and loads no heavy package. */
export async function groupNames(repo: Repository): Promise<Map<string, { name: string; archived: boolean }>> {
  const groups = liveGroups(await listGroups(repo))
  return new Map(groups.map(({ id, name, status }) => [id, { name, archived: status === 'archived' }]))
}
