import { join } from 'node:path'
import { Command } from 'clipanion'
import { quote } from 'shell-quote'
import { createDemoRepository } from './demo/repository.ts'
import { TASK } from './demo/story.ts'
import { runCli } from './support/cli.ts'
import { ReportingCommand } from './support/command.ts'

/** Long enough for a person to read each action. */
const PAUSE_MS = 600

const INTRODUCTION = `This demo's two agents are scripted: they use no model, and cost nothing.
The engine, git, the tests and the agents' processes are real.`

function nextSteps(root: string): string {
  const install = process.env.npm_lifecycle_event === 'demo' ? 'To get the command: npm install -g .\n\n' : ''
  return `
${install}Look around in the throwaway repository, and delete it when you like:
  cd ${quote([root])}
  warpforge show                      the timeline
  warpforge diff                      the change
  warpforge report                    all of it, as a web page

Then, in a repository of your own, with real agents:
  warpforge init                      find its checks and your agents
  warpforge run "fix the login bug"`
}

export default class DemoCommand extends ReportingCommand {
  static override paths = [['demo']]
  static override usage = Command.Usage({
    category: 'Setup',
    description: 'Watch a whole run, with scripted agents in a throwaway repository',
    details: 'It needs no agent, login or network, and writes only to a new folder in the temporary directory.',
    examples: [['A failing check, a finding, a fix and an approval', '$0 demo']],
  })

  async perform(): Promise<number> {
    const root = await createDemoRepository(process.stderr.isTTY ? PAUSE_MS : 0)
    process.chdir(root)
    // The user's own settings do not apply, and their board does not list this run.
    process.env.WARPFORGE_HOME = join(root, '.git/warpforge-home')
    this.tell(`${INTRODUCTION}\n\n$ warpforge run "${TASK}"`)
    const code = await runCli(['run', TASK, '--trust', '--no-wait', ...(this.json ? ['--json'] : [])])
    this.tell(nextSteps(root))
    return code
  }
}
