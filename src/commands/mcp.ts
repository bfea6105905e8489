import { McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { Command, Option } from 'clipanion'
import { openRepository } from '../git/repository.ts'
import { addBriefTools } from './mcp/brief-tools.ts'
import { BaseCommand } from './support/command.ts'

export default class McpCommand extends BaseCommand {
  static override paths = [['mcp']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: 'Give your chat agent the briefs and runs, as an MCP server',
    details: 'It speaks on stdin and stdout. Trust, permissions, waivers and approvals stay with you.',
    examples: [
      ['Add it to Claude Code', 'claude mcp add warpforge-chat -- $0 mcp --group billing'],
      ['Add it to Codex, without a group', 'codex mcp add warpforge-chat -- $0 mcp'],
    ],
  })

  group = Option.String('--group', { description: 'Work in this group, with its brief' })
  // How a driver starts the server for one of its agents.
  run = Option.String('--run', { hidden: true })
  seat = Option.String('--seat', '', { hidden: true })
  directory = Option.String('--directory', '.', { hidden: true })

  async perform(): Promise<undefined> {
    const { run } = this
    const chat = run ? undefined : await (await import('./mcp/chat.ts')).openChat(await this.repository(), this.group)
    if (process.stdin.isTTY)
      this.tell('Waiting for an MCP client on stdin. Your chat agent starts this: see `warpforge mcp --help`.')
    serveStdio(() => {
      const server = new McpServer(
        { name: 'warpforge', version: VERSION },
        { instructions: chat?.instructions, capabilities: { tools: {} } },
      )
      if (chat) chat.addTools(server)
      else addBriefTools(server, () => this.runCaller(`${run}`))
      return server
    })
  }

  /** Opened anew for each call, and not before: the agent may be waiting for the server to start. */
  private async runCaller(id: string) {
    const [{ RunHandle }, { runCaller }, repo] = await Promise.all([
      import('../driver/run-handle.ts'),
      import('../driver/handoff/callers.ts'),
      openRepository(this.directory),
    ])
    return runCaller(await RunHandle.open(repo, id), repo, this.seat)
  }
}
