import type { Verdict } from './verdict.ts'

export interface Judgement {
  /**
   * - `gap`: the tree was approved, but on top of changes that were not.
   * - `same_patch`: the same edit was approved, on another base.
   * - `files_differ`: a change from this base was approved, but not this one.
   * - `no_change`: the tree is the merge base's.
   */
  status: 'approved' | 'gap' | 'same_patch' | 'files_differ' | 'never_reviewed' | 'no_change'
  /** If approved, the chain, newest first. Otherwise the verdicts that come closest, which do not count. */
  verdicts: Verdict[]
  /** The paths that no verdict covers, where they are known. */
  files: string[]
  /** If approved, the commit that the chain starts from; null if it starts from nothing. */
  from?: string | null
}

export interface Verification extends Judgement {
  approved: boolean
  commit: string
  tree: string
  /** The merge base, if a base was given. */
  base: string | null
  warnings: string[]
}

/** Each tree that verdicts lead back to, with the verdict that starts from it. */
export type Links = Map<string, Verdict>

/** The verdicts from the tree where the search began back to `start`, newest first. */
export function chainFrom(links: Links, start: string): Verdict[] {
  const chain: Verdict[] = []
  for (let link = links.get(start); link; link = links.get(link.tree)) chain.push(link)
  return chain.reverse()
}

/** The paths that two changes from one base leave in different states. */
export const differingPaths = (one: Map<string, string>, other: Map<string, string>): string[] =>
  [...new Set([...one.keys(), ...other.keys()])].filter((path) => one.get(path) !== other.get(path)).sort()
