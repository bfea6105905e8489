// `.warpforge/groups/<name>/`: the group for people to read, and the brief for them to edit.
import { createHash } from 'node:crypto'
import { existsSync, readdirSync, renameSync, rmdirSync, rmSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { remark, renderBriefPage } from '../../engine/groups/brief-page.ts'
import type { GroupBrief } from '../../engine/groups/model.ts'
import type { Repository } from '../../git/repository.ts'
import { ensureIgnoredFolder, readIfPresent, replaceFile } from '../files.ts'
import type { Group } from './read.ts'

const BRIEF = 'brief.md'
const SETTINGS = 'group.yaml'
const STAMP =
  /^<!-- warpforge: group [\w-]+, revisions \[((?: ?[\da-f]{40,64})*)\], checksum (\w+) -->[ \t]*(?:\r\n?|\n)/m

const checksum = (text: string): string => createHash('sha1').update(text).digest('hex').slice(0, 12)

/** The page says what it was made from, so that an edit can be told from an old copy, and knows its parents. */
export function stampedPage(id: string, briefs: GroupBrief[]): string {
  const page = renderBriefPage(briefs)
  const revisions = briefs.map(({ revision }) => revision).join(' ')
  return remark(`group ${id}, revisions [${revisions}], checksum ${checksum(page)}`) + page
}

export interface EditedPage {
  path: string
  text: string
  savedAt: number
  /** The revisions that the person saw; unknown if the stamp was removed. */
  parents?: string[]
}

/** The page at this path, unless it is missing or as Warpforge wrote it. */
export function readEditedPage(path: string): EditedPage | undefined {
  const text = readIfPresent(path)
  if (text === undefined) return undefined
  const [, revisions, sum] = STAMP.exec(text) ?? []
  if (sum === checksum(text.replace(STAMP, ''))) return undefined
  return { path, text, savedAt: Math.floor(statSync(path).mtimeMs), parents: revisions?.split(' ').filter(Boolean) }
}

const parentFolder = (repo: Repository): string => join(repo.root, '.warpforge', 'groups')

const belongsTo = (folder: string, id: string): boolean =>
  Boolean(readIfPresent(join(folder, SETTINGS))?.includes(`id: "${id}"`)) ||
  Boolean(readIfPresent(join(folder, BRIEF))?.includes(`warpforge: group ${id},`))

/** Found by the id in its files, as the group may have been renamed since they were written. */
function findFolder(repo: Repository, { id }: Group): string | undefined {
  const parent = parentFolder(repo)
  return (existsSync(parent) ? readdirSync(parent, { withFileTypes: true }) : [])
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(parent, name))
    .find((folder) => belongsTo(folder, id))
}

export function readHandEdit(repo: Repository, group: Group): EditedPage | undefined {
  const folder = findFolder(repo, group)
  return folder ? readEditedPage(join(folder, BRIEF)) : undefined
}

/** The folder with the group's name, or with its id added while something else has that one. */
function placeFolder(repo: Repository, group: Group): string {
  const named = join(parentFolder(repo), group.name)
  const taken = [SETTINGS, BRIEF].some((file) => existsSync(join(named, file))) && !belongsTo(named, group.id)
  const wanted = taken ? `${named}-${group.id}` : named
  const found = findFolder(repo, group)
  if (found && !existsSync(wanted)) renameSync(found, wanted)
  else if (found) return ensureIgnoredFolder(repo.root, 'groups', basename(found))
  return ensureIgnoredFolder(repo.root, 'groups', basename(wanted))
}

function refresh(path: string, text: string): void {
  if (readIfPresent(path) !== text) replaceFile(path, text)
}

/** Brings the folder up to date, and gives its path. An edited brief.md stays, unless it is the text that was `takenUp`. */
export function writeFolder(repo: Repository, group: Group, briefs: GroupBrief[], takenUp?: string): string {
  const folder = placeFolder(repo, group)
  const { id, name, status, remote = null } = group
  const fields = Object.entries({ id, name, status, remote, lastActivity: new Date(group.lastActivity) })
  const lines = fields.map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
  refresh(join(folder, SETTINGS), `# A copy for reading. Change the group with \`warpforge group\`.\n${lines.join('')}`)
  const edit = readEditedPage(join(folder, BRIEF))
  if (!edit || edit.text === takenUp) refresh(join(folder, BRIEF), stampedPage(id, briefs))
  return folder
}

/** Removes what Warpforge wrote of a deleted group, and nothing that a person did. */
export function removeFolder(repo: Repository, group: Group): void {
  const folder = findFolder(repo, group)
  if (!folder || readEditedPage(join(folder, BRIEF))) return
  for (const file of [BRIEF, SETTINGS]) rmSync(join(folder, file), { force: true })
  if (readdirSync(folder).length === 0) rmdirSync(folder)
}
