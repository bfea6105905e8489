// Large repositories, made in bulk: through the CLI they would take hours.
import type { Revision } from '../../src/engine/groups/revisions.ts'
import { summarize } from '../../src/engine/run/summarize.ts'
import { toStoredJson } from '../../src/engine/stored-json.ts'
import { fanOut } from '../../src/git/notes.ts'
import { openRepository } from '../../src/git/repository.ts'
import { writeBlob, writeTreeTag } from '../../src/git/write-objects.ts'
import { GROUP_REFS } from '../../src/state/groups/read.ts'
import { loadGroup } from '../../src/state/groups/write.ts'
import { pickRun, RUN_REFS } from '../../src/state/run-list.ts'
import { loadRun } from '../../src/state/run-store.ts'
import type { Sandbox } from './sandbox.ts'

const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`
const file = (path: string, text: string): string => `M 100644 inline ${path}\n${data(text)}`

/** Adds commits to a ref. Each is a message and its changes, as `git fast-import` reads them. */
function importCommits(box: Sandbox, ref: string, commits: (readonly [message: string, changes: string])[]): void {
  const start = Math.floor(Date.now() / 1000) - commits.length
  const stream = commits.map(
    ([message, changes], index) =>
      `commit ${ref}\ncommitter Bench <bench@example.com> ${start + index} +0000\n${data(message)}${index ? '' : `from ${ref}^0\n`}${changes}`,
  )
  box.git(['fast-import', '--quiet'], stream.join(''))
}

function extendMain(box: Sandbox, commits: string[]): void {
  importCommits(
    box,
    'refs/heads/main',
    commits.map((changes) => ['Change', changes]),
  )
  box.git(['reset', '-q', '--hard'])
}

const times = <T>(length: number, make: (index: number) => T): T[] => Array.from({ length }, (_, index) => make(index))

export const addFiles = (box: Sandbox, files: number): void =>
  extendMain(box, [times(files, (index) => file(`src/${Math.floor(index / 100)}/${index}.txt`, `${index}\n`)).join('')])

export const addCommits = (box: Sandbox, commits: number): void =>
  extendMain(
    box,
    times(commits, (index) => file(`src/${index % 20}.txt`, `${index}\n`)),
  )

/** Adds older copies of the latest run. Their refs and objects are loose, as they are before any `git gc`. */
export async function copyRun(box: Sandbox, copies: number): Promise<void> {
  const repo = await openRepository(box.dir)
  const { run } = await loadRun(repo, await pickRun(repo, undefined))
  const tree = box.git(['rev-parse', `${RUN_REFS}${run.id}^{tree}`])
  let updates = ''
  for (let copy = 1; copy <= copies; copy++) {
    const id = `entry-${copy}`
    const summary = { ...summarize(run), id, createdAt: run.createdAt - copy * 1000 }
    updates += `create ${RUN_REFS}${id} ${await writeTreeTag(repo, tree, id, JSON.stringify(summary))}\n`
  }
  box.git(['update-ref', '--stdin'], updates)
}

/** Gives a new group a brief with this many revisions, each in a commit of its own. */
export async function addRevisions(box: Sandbox, id: string, revisions: number): Promise<void> {
  const repo = await openRepository(box.dir)
  const { id: _id, tip: _tip, ...group } = await loadGroup(repo, id)
  const commits: [string, string][] = []
  let parents: string[] = []
  for (let index = 0; index < revisions; index++) {
    const slots = { goal: 'Move invoices to cents', nextStep: `Convert table ${index}` }
    const revision: Revision = { kind: 'brief', parents, author: 'human', writtenAt: Date.now(), ...slots }
    const oid = await writeBlob(repo, `${toStoredJson(revision)}\n`)
    parents = [oid]
    commits.push([
      toStoredJson({ ...group, heads: [...group.heads, oid].sort() }),
      `M 100644 ${oid} ${fanOut(oid, 1)}\n`,
    ])
  }
  importCommits(box, GROUP_REFS + id, commits)
}
