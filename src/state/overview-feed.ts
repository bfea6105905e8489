// Keeps the overview of every repository current. Git is started only for one whose files show a change.
import { mergeOverviews, type Overview } from '../engine/run/overview.ts'
import type { Repository } from '../git/repository.ts'
import { liveDrivers } from './driver-lock.ts'
import { GROUP_REFS } from './groups/read.ts'
import { overviewOf } from './overview.ts'
import { allRepositories } from './repositories.ts'
import { recordsStamp } from './run-list.ts'

const ALSO_WATCHED = [GROUP_REFS, 'refs/heads', 'logs/HEAD']
// More at once would keep the keyboard waiting while they start.
const AT_ONCE = 8

function stampOf(repo: Repository): string {
  return `${recordsStamp(repo, ALSO_WATCHED)} ${liveDrivers(repo).map(({ pid }) => pid)}`
}

export class OverviewFeed {
  private readonly here?: Repository
  private readonly known = new Map<string, { stamp: string; overview: Overview }>()

  constructor(here?: Repository) {
    this.here = here
  }

  /** Gives the whole overview each time that a part of it has been read anew. */
  async *changes(): AsyncGenerator<Overview> {
    const repos = allRepositories(this.here).map((repo) => ({ repo, stamp: stampOf(repo) }))
    const gone = [...this.known.keys()].filter((key) => !repos.some(({ repo }) => repo.commonDir === key))
    for (const key of gone) this.known.delete(key)
    const stale = repos.filter(({ repo, stamp }) => this.known.get(repo.commonDir)?.stamp !== stamp)
    if (stale.length + gone.length === 0 && repos.length > 0) return
    do {
      await Promise.all(
        stale.splice(0, AT_ONCE).map(async ({ repo, stamp }) => {
          this.known.set(repo.commonDir, { stamp, overview: await overviewOf([repo]) })
        }),
      )
      yield mergeOverviews([...this.known.values()].map(({ overview }) => overview))
    } while (stale.length > 0)
  }
}
