// takt at its leanest: pipeline mode, no git work, and no judging call after a review.
import { join } from 'node:path'
import { put, type Sandbox } from '../support/sandbox.ts'
import { installPeer } from './install.ts'
import { AGENT, quoted, REVIEWERS, TASK, type Tool } from './tool.ts'

// For a rule in words takt asks the agent once more which one holds. For a comparison, even a false one, it does not,
// and goes by the rule's number in the reply.
const [APPROVED, REJECTED] = ['0 == 1', '0 == 2']

/** The agent reads its role from the model's name. */
const step = (name: string, role: string, instruction: string, rules: object[]) => ({
  name,
  persona: role,
  model: role,
  edit: role === 'coder',
  instruction,
  rules,
})

const THEN_REVIEW = [{ condition: 'written', next: 'review' }]

const WORKFLOW = {
  name: 'loop',
  initial_step: 'implement',
  max_steps: 4,
  steps: [
    step('implement', 'coder', 'Do the task.', THEN_REVIEW),
    {
      name: 'review',
      parallel: REVIEWERS.map((role) =>
        step(role, role, 'Review it.', [{ condition: APPROVED }, { condition: REJECTED }]),
      ),
      rules: [
        { condition: `all("${APPROVED}")`, next: 'COMPLETE' },
        { condition: `any("${REJECTED}")`, next: 'fix' },
      ],
    },
    step('fix', 'coder', 'Answer the review.', THEN_REVIEW),
  ],
}

function configure({ home, env }: Sandbox): void {
  put(join(home, '.takt/config.yaml'), { language: 'en', provider: 'cursor', notification_sound: false })
  put(join(home, '.takt/workflows/loop.yaml'), WORKFLOW)
  env.TAKT_CURSOR_CLI_PATH = join(home, 'agent')
  put(env.TAKT_CURSOR_CLI_PATH, `#!/bin/sh\nexec ${quoted(AGENT)} "$@"\n`)
}

export function takt(folder: string): Tool {
  const modules = installPeer(folder, 'takt', '0.39.0')
  const cli = [process.execPath, join(modules, 'takt/bin/takt')]
  return {
    name: 'takt',
    cli,
    installed: () => modules,
    loop(box) {
      configure(box)
      return [...cli, '--pipeline', '--skip-git', '--quiet', '--workflow', 'loop', '--task', TASK]
    },
    /** Queued tasks. */
    async list(box, entries) {
      configure(box)
      const task = { status: 'pending', content: TASK, workflow: 'loop', started_at: null, completed_at: null }
      const created_at = new Date().toISOString()
      const tasks = Array.from({ length: entries }, (_, index) => ({ name: `entry-${index}`, created_at, ...task }))
      put(join(box.dir, '.takt/tasks.yaml'), { tasks })
      return [...cli, 'list', '--non-interactive']
    },
  }
}
