import type { Run } from '../../../engine/run/run.ts'
import { git } from '../../../git/command.ts'
import { diffFiles } from '../../../git/diff.ts'
import type { Repository } from '../../../git/repository.ts'
import { patchText } from '../../../views/patch.ts'
import { styleOf } from '../../../views/style.ts'
import { page } from './pager.ts'

/** A run's change in colour, through the pager that git would use. */
export async function pageDiff(repo: Repository, { id, base, tree }: Run, hold = false): Promise<string | undefined> {
  const [files, pager, style] = await Promise.all([
    diffFiles(repo, base, tree),
    git(repo.root, ['var', 'GIT_PAGER']),
    styleOf(process.stdout),
  ])
  function* chunks(): Generator<string> {
    if (files.length === 0) yield `Run ${id} has changed no files.\n`
    for (const { patch } of files) yield patchText(patch, style)
  }
  return page(chunks(), { pager, hold })
}
