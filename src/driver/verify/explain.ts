// Why a commit is not approved. Nothing here can approve one.
import type { Verdict } from '../../engine/verdict.ts'
import { chainFrom, differingPaths, type Judgement, type Links } from '../../engine/verification.ts'
import { changedEntries, identifyChange } from '../../git/changes.ts'
import { listCommits } from '../../git/history.ts'
import { type Repository, resolveRevision } from '../../git/repository.ts'
import { type ApprovedChange, endStates, findChanges, readVerdicts, VERDICTS_REF } from '../../state/verdicts.ts'
import type { Start, Subject } from './judge.ts'

/** How many commits, and how many runs one after another, are searched for a near miss. */
const NEARBY = 10

async function verdictsOf(repo: Repository, changes: ApprovedChange[]): Promise<Verdict[]> {
  const stored = await readVerdicts(
    repo,
    changes.map(({ tree }) => tree),
  )
  const verdicts = changes.flatMap(({ run, base, tree }) =>
    (stored.get(tree) ?? []).filter(
      (one): one is Verdict => typeof one !== 'string' && one.run === run && one.base === base,
    ),
  )
  return [...new Set(verdicts)]
}

/** The trees before the commit's, nearest first. */
function earlier({ commits, base, nothing, commit }: Subject): Start[] {
  const before = [...commits.slice(1, NEARBY + 1), ...(base ? [base] : commits.length <= NEARBY ? [nothing] : [])]
  return before.filter(({ tree }) => tree !== commit.tree)
}

async function gap(repo: Repository, subject: Subject, links: Links): Promise<Judgement> {
  const end = [...links.keys()].at(-1) ?? ''
  const start = subject.base ?? earlier(subject)[0]
  const known = start && (await resolveRevision(repo, `${end}^{tree}`))
  const files = known ? (await changedEntries(repo, start.tree, end)).map(({ path }) => path) : []
  return { status: 'gap', verdicts: chainFrom(links, end), files }
}

async function samePatch(repo: Repository, tip: string, subject: Subject): Promise<Judgement | undefined> {
  const { commit, commits, base } = subject
  const approvedAs = async (from: Start, to: Start): Promise<ApprovedChange[]> =>
    findChanges(repo, tip, [(await identifyChange(repo, from.tree, to.tree)).patchId])
  let changes: ApprovedChange[] = []
  for (const start of base ? [base] : earlier(subject).slice(0, 3)) {
    if (changes.length === 0) changes = await approvedAs(start, commit)
  }
  if (changes.length === 0 && base && commits.length > 1 && commits.length <= NEARBY) {
    const each = await Promise.all(commits.map((one, index) => approvedAs(commits[index + 1] ?? base, one)))
    if (each.every((found) => found.length > 0)) changes = each.flat()
  }
  const verdicts = await verdictsOf(repo, changes)
  return verdicts.length > 0 ? { status: 'same_patch', verdicts, files: [] } : undefined
}

interface Candidate {
  start: string
  changes: ApprovedChange[]
  files: Map<string, string>
}

/** Every approved tree that runs led to from one of these trees, as the files that it changes there. */
async function approvedFrom(repo: Repository, tip: string, starts: string[]): Promise<Candidate[]> {
  const found: Candidate[] = []
  let level = new Map(starts.map((start): [string, Candidate] => [start, { start, changes: [], files: new Map() }]))
  const seen = new Set(starts)
  for (let depth = 0; depth < NEARBY && level.size > 0; depth++) {
    const next = new Map<string, Candidate>()
    for (const change of await findChanges(repo, tip, [...level.keys()])) {
      const from = level.get(change.base)
      if (!from) continue
      const files = new Map([...from.files, ...Object.entries(change.files)])
      const candidate = { start: from.start, changes: [change, ...from.changes], files }
      found.push(candidate)
      if (!seen.has(change.tree)) next.set(change.tree, candidate)
      seen.add(change.tree)
    }
    level = next
  }
  return found
}

async function filesDiffer(repo: Repository, tip: string, subject: Subject): Promise<Judgement | undefined> {
  const { base, commit } = subject
  const own = earlier(subject).map(({ tree }) => tree)
  // A branch that was rebased had started before its merge base.
  const older = base ? (await listCommits(repo, ['--skip=1', `-${NEARBY}`, base.oid])).map(({ tree }) => tree) : []
  const starts = [...own, ...older]
  const direct = [...new Set([base?.tree ?? [], own[0] ?? []].flat())]
  const diffs = new Map<string, Map<string, string>>()
  async function between(from: string, to: string): Promise<Map<string, string>> {
    const states = diffs.get(from + to) ?? endStates(await changedEntries(repo, from, to))
    diffs.set(from + to, states)
    return states
  }

  let closest: { changes: ApprovedChange[]; files: string[] } | undefined
  for (const { start, changes, files: approved } of await approvedFrom(repo, tip, starts)) {
    // An approved tree that an earlier commit has is that commit's story, not this one's.
    if ((base ? [base.tree, ...older] : own).includes(changes[0]?.tree ?? '')) continue
    for (const from of own.includes(start) ? new Set([start, ...direct]) : direct) {
      const [actual, meanwhile] = [await between(from, commit.tree), await between(start, from)]
      // Sharing a file is enough only if nothing else came to that file in between.
      const related = [...approved].some(
        ([path, state]) =>
          actual.get(path) === state || (direct.includes(from) && actual.has(path) && !meanwhile.has(path)),
      )
      const files = differingPaths(approved, actual)
      if (related && files.length > 0 && files.length < (closest?.files.length ?? Infinity))
        closest = { changes, files }
    }
  }
  return closest && { status: 'files_differ', verdicts: await verdictsOf(repo, closest.changes), files: closest.files }
}

export async function explainRefusal(repo: Repository, subject: Subject, links: Links): Promise<Judgement> {
  if (subject.base?.tree === subject.commit.tree) return { status: 'no_change', verdicts: [], files: [] }
  if (links.size > 0) return gap(repo, subject, links)
  const tip = await resolveRevision(repo, VERDICTS_REF)
  const nearMiss = tip && ((await samePatch(repo, tip, subject)) ?? (await filesDiffer(repo, tip, subject)))
  return nearMiss || { status: 'never_reviewed', verdicts: [], files: [] }
}
