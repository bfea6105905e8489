import { mkdtempSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { quote } from 'shell-quote'
import { git } from '../../git/command.ts'
import { replaceFile } from '../../state/files.ts'
import { packagedPath } from '../../state/packaged.ts'
import { PROJECT, TESTS } from './story.ts'

const WORKFLOW = `name: Implement + review loop
review:
  reviewers:
    - agent: scripted-reviewer
`

function workspace(pauseMs: number): string {
  const template = (role: string): string =>
    `  scripted-${role}:\n    command: ${JSON.stringify(quote([process.execPath, packagedPath('demo-agent.cjs'), role, `${pauseMs}`]))}`
  return `name: demo
checks: [node ${TESTS}]
notify: "true" # nobody needs telling
agent: scripted-coder
agentTemplates:
${template('coder')}
${template('reviewer')}
`
}

/** A new repository in the temporary folder, with one commit. */
export async function createDemoRepository(pauseMs: number): Promise<string> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'warpforge-demo-')))
  const files = {
    ...PROJECT,
    '.warpforge/workspace.yaml': workspace(pauseMs),
    '.warpforge/workflows/review-loop.yaml': WORKFLOW,
  }
  for (const [path, text] of Object.entries(files)) replaceFile(join(root, path), text)
  await git(root, ['init', '-q', '--initial-branch=main', '--template='])
  await git(root, ['add', '--all', '--force'])
  const author = ['-c', 'user.name=Warpforge demo', '-c', 'user.email=demo@example.com']
  await git(root, [...author, 'commit', '-q', '--no-gpg-sign', '-m', 'Add login'])
  return root
}
