import { isSameName } from '../engine/groups/model.ts'
import { Refusal } from '../engine/refusal.ts'
import { mergeOverviews, type Overview, sectionOf } from '../engine/run/overview.ts'
import { didYouMean } from '../engine/suggest.ts'
import type { Repository } from '../git/repository.ts'
import { groupNames } from './group-names.ts'
import { needingReview } from './needs-review.ts'
import { listRuns } from './run-list.ts'

async function readOverview(repo: Repository, only?: Set<string>): Promise<Overview> {
  const { runs, unreadable } = await listRuns(repo)
  const [groups, unreviewed] = await Promise.all([
    runs.some(({ group }) => group) ? groupNames(repo) : undefined,
    needingReview(repo, runs),
  ])
  const repository = repo.root
  return {
    runs: (only ? runs.filter(({ group }) => group && only.has(group)) : runs).map((run) => {
      const group = run.group ? groups?.get(run.group) : undefined
      const section = sectionOf(run.status, unreviewed.has(run))
      return Object.assign(run, { section, group: group?.name ?? null, archived: group?.archived ?? false, repository })
    }),
    unreadable: only ? [] : unreadable.map((one) => ({ ...one, repository })),
  }
}

async function groupIds(repos: Repository[], typed: string): Promise<Set<string>> {
  const groups = (await Promise.all(repos.map((repo) => groupNames(repo).catch(() => [])))).flatMap((one) => [...one])
  const ids = groups.filter(([id, { name }]) => id === typed || isSameName(name, typed)).map(([id]) => id)
  if (ids.length > 0) return new Set(ids)
  const names = groups.map(([, { name }]) => name)
  throw new Refusal(`There is no group ${typed}.${didYouMean(typed, names)}`, 'See them all: warpforge group list')
}

/** The runs of these repositories, or those in one group. A broken repository does not hide the others. */
export async function overviewOf(repos: Repository[], group?: string): Promise<Overview> {
  const only = group === undefined ? undefined : await groupIds(repos, group)
  const read = (repo: Repository): Promise<Overview> =>
    readOverview(repo, only).catch(({ message }) => ({
      runs: [],
      unreadable: [{ id: null, repository: repo.root, error: message }],
    }))
  return mergeOverviews(await Promise.all(repos.map(read)))
}
