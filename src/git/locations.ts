import { existsSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { git } from './command.ts'
import type { Repository } from './repository.ts'

/** As git tells them apart: a colon before any slash makes a URL. */
export const isUrl = (location: string): boolean => /^[^/]+:/.test(location)

/** Drops passwords and tokens from every URL in a text. An ssh user name is part of the address, and stays. */
export const withoutCredentials = (text: string): string =>
  text.replace(/\b([a-z][a-z+]{1,15}:\/\/)([^/\s]*)@/gi, (_, scheme: string, user: string) =>
    /ssh/i.test(scheme) ? `${scheme}${user.split(':')[0]}@` : scheme,
  )

/** The main checkout, or the bare repository: it outlives any linked worktree. */
export const mainFolder = ({ commonDir }: Repository): string => commonDir.replace(/\/\.git$/, '')

export const repositoryName = (repo: Repository): string => basename(mainFolder(repo)).replace(/\.git$/, '')

export const remoteNames = async (repo: Repository): Promise<string[]> =>
  (await git(repo.root, ['remote'])).split('\n').filter(Boolean)

/** `origin`, or the only remote. Never a branch's upstream: pushing a branch somewhere must not send records there. */
export async function ownRemote(repo: Repository): Promise<string | undefined> {
  const names = await remoteNames(repo)
  return names.length === 1 ? names[0] : names.find((name) => name === 'origin')
}

/** The URL or absolute path that a remote's name, a URL or a path stands for. Nothing, for a path that is not there. */
export async function locate(repo: Repository, typed: string): Promise<string | undefined> {
  if ((await remoteNames(repo)).includes(typed)) {
    const url = await git(repo.root, ['remote', 'get-url', '--push', '--', typed])
    return isUrl(url) ? url : resolve(repo.root, url)
  }
  if (isUrl(typed)) return typed
  return existsSync(typed) ? resolve(typed) : undefined
}
