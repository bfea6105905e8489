/** What `apply` or `undo` did to a checkout. */
export interface Rewritten {
  id: string
  workdir: string
  text: string
  files: { path: string; change: 'added' | 'changed' | 'removed' }[]
  /** The snapshot that was taken first. */
  before: string
  tree: string
  /** Whether the files are now exactly the tree that was approved. */
  approved: boolean
  warnings: string[]
}
