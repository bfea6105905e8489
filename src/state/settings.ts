import { basename } from 'node:path'
import { workspaceGrants } from '../engine/config/grants.ts'
import { mergeConfigs, type ProjectCommands } from '../engine/config/merge.ts'
import { type Config, parseConfig } from '../engine/config/parse.ts'
import type { Settings } from '../engine/settings.ts'
import { userDirectory } from './home.ts'
import { type Files, folderFiles, type ProjectFiles, WORKSPACE_FILES } from './project-files.ts'
import { findUntrusted, type TrustRequest } from './trust.ts'

export interface LoadedSettings {
  settings: Settings
  commands: ProjectCommands
  warnings: string[]
  /** The workspace file that was read, if there is one. */
  workspaceFile?: string
  /** Until this is agreed to, no command of the settings may be run. */
  untrusted: TrustRequest | undefined
}

async function readFirst(
  kind: 'user' | 'workspace',
  files: Files,
  paths: readonly [string, ...string[]],
): Promise<{ file?: string; config: Config; warnings: string[] }> {
  for (const path of paths) {
    const text = await files.read(path)
    if (text !== undefined) return { file: files.nameOf(path), ...parseConfig(kind, files.nameOf(path), text) }
  }
  const misnamed = paths[0].replace(/yaml$/, 'yml')
  const ignored = `${files.nameOf(misnamed)}:1:1: It is not read. Rename it to ${files.nameOf(paths[0])}.`
  return { config: {}, warnings: (await files.read(misnamed)) === undefined ? [] : [ignored] }
}

const readUserConfig = (): ReturnType<typeof readFirst> =>
  readFirst('user', folderFiles(userDirectory()), ['config.yaml'])

/** What holds outside any repository. */
export async function loadUserSettings(): Promise<LoadedSettings> {
  const { config, warnings } = await readUserConfig()
  return { ...mergeConfigs('', config, {}), warnings, untrusted: undefined }
}

export async function loadSettings(files: ProjectFiles): Promise<LoadedSettings> {
  const user = await readUserConfig()
  const workspace = await readFirst('workspace', files, WORKSPACE_FILES)
  return {
    ...mergeConfigs(basename(files.repo.root), user.config, workspace.config),
    warnings: [...user.warnings, ...workspace.warnings],
    workspaceFile: workspace.file,
    untrusted: findUntrusted(files.repo, workspaceGrants(workspace.file ?? '', workspace.config, user.config)),
  }
}
