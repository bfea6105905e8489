// Takes a working tree's files from one tree to another, a whole file at a time. Git's own checkout would overwrite
// ignored files, and leaves half a file when it is killed; this can be killed at any point and then done again.

import { lstatSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync, type Stats } from 'node:fs'
import { dirname, join } from 'node:path'
import { listed, under, unlisted } from './byte-paths.ts'
import { type FileChange, fileChanges, readable, SUBMODULE, type Version } from './changes.ts'
import { gitBytes } from './command.ts'
import { ignoredOn } from './ignored.ts'
import type { Repository } from './repository.ts'

const isFile = (version?: Version): version is Version => version !== undefined && version.mode !== SUBMODULE
const foldersAbove = (path: string): string[] =>
  path.includes('/') ? [...foldersAbove(dirname(path)), dirname(path)] : []

export class FileSwap {
  private readonly repo: Repository
  private readonly scratch: string
  private readonly to: string
  private changes: FileChange[]

  private constructor(repo: Repository, scratch: string, to: string, changes: FileChange[]) {
    this.repo = repo
    this.scratch = mkdtempSync(join(scratch, 'swap-'))
    this.to = to
    this.changes = changes.filter(({ before, after }) => isFile(before) || isFile(after))
  }

  /** `scratch` is an ignored folder on the working tree's file system. */
  static async plan(repo: Repository, from: string, to: string, scratch: string): Promise<FileSwap> {
    const changes = await fileChanges(repo, from, to)
    const spared = new Set(await ignoredOn(repo, 'after', to, changes))
    return new FileSwap(
      repo,
      scratch,
      to,
      changes.filter(({ path }) => !spared.has(path)),
    )
  }

  get files(): { path: string; change: 'added' | 'changed' | 'removed' }[] {
    return this.changes.map(({ path, before, after }) => ({
      path: readable(path),
      change: !isFile(before) ? 'added' : isFile(after) ? 'changed' : 'removed',
    }))
  }

  /** What would be lost, as neither tree holds it: ignored files, edits hidden from git, and edits made just now. */
  async obstacles(): Promise<string[]> {
    const [notOld, notNew] = await Promise.all([this.filesOtherThan('before'), this.filesOtherThan('after')])
    const ours = new Set(this.changes.map(({ path }) => path))
    const inTheWay = this.written.flatMap(({ path }) => {
      const file = foldersAbove(path).find((folder) => this.stat(folder)?.isDirectory() === false)
      return (file ? [file] : this.filesIn(path)).filter((other) => !ours.has(other))
    })
    // Where names ignore case, a file that is renamed from a to A is found under both.
    const known = new Set([...ours].filter((path) => !notOld.has(path) || !notNew.has(path)).map(this.inodeOf))
    const strangers = [...notOld].filter((path) => notNew.has(path) && !known.has(this.inodeOf(path)))
    return [...new Set([...strangers, ...inTheWay])].map(readable)
  }

  /** Leaves these paths as they are, with whatever is above or below them. */
  spare(paths: string[]): void {
    const spared = new Set(paths)
    const above = new Set(paths.flatMap(foldersAbove))
    const touches = (path: string): boolean =>
      above.has(path) || [path, ...foldersAbove(path)].some((one) => spared.has(one))
    this.changes = this.changes.filter(({ path }) => !touches(readable(path)))
  }

  async perform(): Promise<void> {
    const { root } = this.repo
    const staged = await this.stage()
    for (const { path } of this.removed) {
      if (this.stat(path)?.isDirectory() === false) rmSync(under(root, path))
    }
    const deepestFirst = [...new Set(this.removed.flatMap(({ path }) => foldersAbove(path)))].reverse()
    for (const folder of deepestFirst) if (this.isAbandoned(folder)) rmdirSync(under(root, folder))
    for (const { path } of this.written) {
      if (this.stat(path)?.isDirectory()) rmSync(under(root, path), { recursive: true })
      mkdirSync(under(root, dirname(path)), { recursive: true })
      renameSync(under(staged, path), under(root, path))
    }
  }

  private get written(): FileChange[] {
    return this.changes.filter(({ after }) => isFile(after))
  }

  private get removed(): FileChange[] {
    return this.changes.filter(({ after }) => !isFile(after))
  }

  /** Never follows a link, not even on the way. */
  private stat(path: string): Stats | undefined {
    if (path.includes('/') && !this.stat(dirname(path))?.isDirectory()) return undefined
    return lstatSync(under(this.repo.root, path), { throwIfNoEntry: false })
  }

  private inodeOf = (path: string): number | undefined => this.stat(path)?.ino

  private namesIn(path: string): string[] | undefined {
    return this.stat(path)?.isDirectory() ? readdirSync(under(this.repo.root, path), 'latin1') : undefined
  }

  private filesIn(folder: string): string[] {
    const paths = this.namesIn(folder)?.map((name) => `${folder}/${name}`) ?? []
    return paths.flatMap((path) => (this.stat(path)?.isDirectory() ? this.filesIn(path) : path))
  }

  private isAbandoned(folder: string): boolean {
    return join(this.repo.root, readable(folder)) !== process.cwd() && this.namesIn(folder)?.length === 0
  }

  private onIndex(name: string, args: string[], input?: Buffer): Promise<Buffer> {
    const settings = ['core.splitIndex', 'core.fsmonitor', 'core.ignoreStat', 'core.sparseCheckout']
    const env = { GIT_INDEX_FILE: join(this.scratch, `${name}.index`) }
    return gitBytes(this.repo.root, [...settings.flatMap((key) => ['-c', `${key}=false`]), ...args], { input, env })
  }

  /** The paths at which there is a file, and not that side's. */
  private async filesOtherThan(side: 'before' | 'after'): Promise<Set<string>> {
    const present = this.changes.filter(({ path }) => this.stat(path)?.isDirectory() === false)
    const entries = present.flatMap(({ path, [side]: version }) =>
      isFile(version) ? `${version.mode} ${version.oid}\t${path}` : [],
    )
    await this.onIndex(side, ['update-index', '-z', '--index-info'], listed(entries))
    await this.onIndex(side, ['update-index', '-q', '--refresh'])
    const differing = unlisted(await this.onIndex(side, ['diff-files', '-z', '--name-only']))
    return new Set([...differing, ...present.filter((change) => !isFile(change[side])).map(({ path }) => path)])
  }

  /** Writes the new versions to a folder aside, through the repository's filters. */
  private async stage(): Promise<string> {
    const name = 'files'
    const folder = join(this.scratch, name)
    mkdirSync(folder)
    await this.onIndex(name, ['read-tree', this.to])
    const paths = listed(this.written.map(({ path }) => path))
    await this.onIndex(name, ['checkout-index', `--prefix=${folder}/`, '-z', '--stdin'], paths)
    return folder
  }
}
