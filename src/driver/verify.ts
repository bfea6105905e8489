import { Refusal } from '../engine/refusal.ts'
import type { Verification } from '../engine/verification.ts'
import { type Commit, emptyTree, isShallow, listCommits, mergeBase } from '../git/history.ts'
import { ownRemote } from '../git/locations.ts'
import { deepen, pullNotes, type Remote, RemoteError } from '../git/remote.ts'
import { type Repository, resolveRevision } from '../git/repository.ts'
import { combineVerdicts, noteCommits, VERDICTS_REF } from '../state/verdicts.ts'
import { patiently } from './remotes.ts'
import { explainRefusal } from './verify/explain.ts'
import { findApproval, RECENT_COMMITS, type Subject } from './verify/judge.ts'

const MOST_COMMITS = 2_000

async function requireCommit(repo: Repository, revision: string): Promise<Commit> {
  const oid = await resolveRevision(repo, revision)
  const peeled = oid && (await resolveRevision(repo, `${oid}^{commit}`))
  const [commit] = peeled ? await listCommits(repo, ['-1', peeled]) : []
  if (commit) return commit
  throw new Refusal(
    `${revision} names no commit in this repository.`,
    'Commit first, or check the name. In CI, fetch the branch before you name it.',
  )
}

/** Nothing if the commit and the base have no known history in common. */
async function subjectOf(
  repo: Repository,
  commit: Commit,
  warnings: Set<string>,
  other?: Commit,
): Promise<Subject | undefined> {
  const shared = other && (await mergeBase(repo, commit.oid, other.oid))
  if (other && !shared) return undefined
  const [[base], commits, tree] = await Promise.all([
    shared ? listCommits(repo, ['-1', shared]) : [],
    listCommits(repo, shared ? [`-${MOST_COMMITS}`, commit.oid, `^${shared}`] : [`-${RECENT_COMMITS}`, commit.oid]),
    emptyTree(repo),
  ])
  return { commit, base, commits, nothing: { oid: null, tree }, warnings }
}

/** Gets what a fresh clone lacks: the verdicts and, if it is too shallow to judge, some history. */
async function fetchEvidence(repo: Repository, remote: Remote, ends: Commit[], subject?: Subject): Promise<void> {
  await pullNotes(repo, remote, VERDICTS_REF, combineVerdicts(repo))
  const isShort = !subject || (!subject.base && subject.commits.length < RECENT_COMMITS)
  if (!isShort || !(await isShallow(repo))) return
  const oids = ends.map(({ oid }) => oid)
  await deepen(repo, remote, oids, RECENT_COMMITS)
}

/** Was this commit's change approved? The remote is asked only when the local notes do not say yes. */
export async function verifyCommit(repo: Repository, revision: string, baseRevision?: string): Promise<Verification> {
  const commit = await requireCommit(repo, revision)
  const other = baseRevision === undefined ? undefined : await requireCommit(repo, baseRevision)
  const warnings = new Set<string>()
  let subject = await subjectOf(repo, commit, warnings, other)
  let found = subject && (await findApproval(repo, subject))
  const remote = !found?.approval && (await ownRemote(repo))
  if (remote) {
    await fetchEvidence(repo, patiently(remote), other ? [commit, other] : [commit], subject).catch((error) => {
      if (!(error instanceof RemoteError)) throw error
      warnings.add(`Judged by what this clone has. ${error.message}`)
    })
    subject = await subjectOf(repo, commit, warnings, other)
    found = subject && (await findApproval(repo, subject))
  }
  if (!subject || !found) {
    throw new Refusal(
      `${revision} and ${baseRevision} have no history in common here.`,
      'Name another base. In a shallow clone, run `git fetch --unshallow` first.',
    )
  }
  const judgement = found.approval ?? (await explainRefusal(repo, subject, found.links))
  if (judgement.status === 'gap' && !other && (await isShallow(repo))) {
    warnings.add('This clone is shallow, and the approved base may be a commit that it lacks: `git fetch --unshallow`.')
  }
  const trees = new Set([commit.tree, ...found.links.keys()])
  const noted = subject.commits.filter(({ tree }) => trees.has(tree))
  if (found.links.size > 0) {
    await noteCommits(repo, noted).catch(({ message }: Error) => warnings.add(`Could not note the commit: ${message}`))
  }
  const ids = { commit: commit.oid, tree: commit.tree, base: subject.base?.oid ?? null }
  return { approved: judgement.status === 'approved', ...judgement, ...ids, warnings: [...warnings] }
}
