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
  /** Whether some of the run's change is now taken back, so that `undo` would return it. */
  undone: boolean
  warnings: string[]
}
