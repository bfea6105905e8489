import { copyFileSync, lstatSync, mkdirSync, readdirSync, rmSync, type Stats, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { listed, under } from './byte-paths.ts'
import { RepositoryError, tryGit } from './command.ts'
import { isLeftover, scratchName } from './leftovers.ts'
import { ownFolder, type Repository } from './repository.ts'

/** Whatever the person has set: git looks at every file itself, and writes nothing beside the copy. */
const SETTINGS = [
  'core.fsmonitor=false',
  'core.ignoreStat=false',
  'core.trustctime=true',
  'core.checkStat=default',
  'core.splitIndex=false',
  'core.safecrlf=false',
  'index.skipHash=true',
].flatMap((setting) => ['-c', setting])

/** A copy of a checkout's index, so that the person's own is never written. */
export class PrivateIndex {
  readonly repo: Repository
  /** Changes whenever the person's index does. */
  version = ''
  private readonly path: string

  private constructor(repo: Repository, path: string) {
    this.repo = repo
    this.path = path
  }

  /** The copy is kept in `host`, which differs from `repo` for a submodule. */
  static async use<T>(repo: Repository, host: Repository, work: (index: PrivateIndex) => Promise<T>): Promise<T> {
    const folder = ownFolder(host, 'indexes')
    mkdirSync(folder, { recursive: true })
    for (const name of readdirSync(folder).filter(isLeftover)) rmSync(join(folder, name), { force: true })
    const index = new PrivateIndex(repo, join(folder, scratchName()))
    try {
      index.copy()
      return await work(index)
    } finally {
      rmSync(index.path, { force: true })
    }
  }

  private copy(): void {
    const original = join(this.repo.gitDir, 'index')
    const stats = statSync(original, { throwIfNoEntry: false })
    if (!stats) return
    copyFileSync(original, this.path)
    // Git rereads files as new as the index itself; a later time would hide such an edit.
    utimesSync(this.path, stats.atime, Math.floor(stats.mtimeMs / 1000))
    if (statSync(original).ctimeMs === stats.ctimeMs) this.version = `${stats.ino} ${stats.size} ${stats.ctimeMs}`
    else this.copy()
  }

  onDisk(path: string): Buffer {
    return under(this.repo.root, path)
  }

  lstat(path: string): Stats | undefined {
    try {
      return lstatSync(this.onDisk(path))
    } catch (error) {
      if (/ENOENT|ENOTDIR|ELOOP/.test(`${(error as NodeJS.ErrnoException).code}`)) return undefined
      throw error
    }
  }

  async git(args: string[], lines: string[] = [], signal?: AbortSignal): Promise<string> {
    const input = listed(lines)
    const env = { GIT_INDEX_FILE: this.path, GIT_OPTIONAL_LOCKS: '0' }
    const { code, stdout, stderr } = await tryGit(this.repo.root, [...SETTINGS, ...args], { input, env, signal })
    // Git only warns of these, and goes on without the files.
    const skipped = /^(?:Ignoring path|warning: could not open directory) .*/m.exec(stderr)?.[0]
    if (skipped) {
      throw new RepositoryError(
        `Git cannot take in all of ${this.repo.root}. ${skipped}`,
        'Rename it, make it readable, or add it to .gitignore.',
      )
    }
    if (code !== 0) throw new Error(`git ${args[0]} failed in ${this.repo.root}: ${stderr}`)
    return stdout.toString('latin1')
  }

  async update(options: string[], paths: string[]): Promise<void> {
    if (paths.length > 0) await this.git(['update-index', ...options, '-z', '--stdin'], paths)
  }
}
