import type { McpServer } from '../../agents/handshake.ts'
import { selfCommand } from '../background.ts'

/** Some agents start an MCP server with next to no environment, and git needs these to reach a group's home. */
const PASSED_ON = ['PATH', 'HOME', 'XDG_CONFIG_HOME', 'SSH_AUTH_SOCK', 'GIT_SSH_COMMAND']

/** How an agent of a run starts the server with its brief tools. */
export function briefServer(run: string, seat: string, directory: string): McpServer {
  const [command, cli] = selfCommand()
  return {
    name: 'warpforge',
    command,
    args: [cli, 'mcp', `--run=${run}`, `--seat=${seat}`, `--directory=${directory}`],
    env: PASSED_ON.flatMap((name) => (process.env[name] ? { name, value: process.env[name] } : [])),
  }
}
