import { spawnSync } from 'node:child_process'
import { Refusal } from '../../engine/refusal.ts'

/** Opens a file in the person's editor, and waits. As for git, the setting is a shell command: `code --wait`. */
export function openEditor(path: string): void {
  const hint = 'Set EDITOR to a command that waits until you close the file, such as `nano` or `code --wait`.'
  const editor = process.env.VISUAL || process.env.EDITOR || (process.stdin.isTTY && 'vi')
  if (!editor) throw new Refusal('No editor is set, and there is no terminal to open one in.', hint)
  const { status, signal } = spawnSync('sh', ['-c', `${editor} "$1"`, 'sh', path], { stdio: 'inherit' })
  if (status !== 0)
    throw new Refusal(`The editor (${editor}) ended with ${signal ?? status}, so nothing was written.`, hint)
}
