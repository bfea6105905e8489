// What the scripted model can do with a request. A tool move picks whichever such tool the agent offers.

export const text = (text) => ({ text })
/** An HTTP error from the provider. */
export const httpError = (status, message = `Scripted failure ${status}`) => ({ status, message })
/** Accepts the request and never answers. */
export const silence = () => ({ silence: true })
export const thinkForever = () => ({ thinking: true })

/** A tool by its exact name, whether or not it is listed. Codex wants the `namespace` of an MCP tool. */
export const callTool = (name, input, namespace) => ({ call: () => ({ name, input, namespace }) })

const oneOf = (inputs) => ({
  call(tools) {
    const tool = tools.find(({ name }) => Object.hasOwn(inputs, name))
    if (!tool) throw new Error(`None of ${Object.keys(inputs)} is among ${tools.map(({ name }) => name)}`)
    return { name: tool.name, namespace: tool.namespace, input: inputs[tool.name] }
  },
})

/** Codex asks only when a command is to leave its sandbox, so this one does. */
export function runShell(command) {
  const input = { command, description: 'A scripted command' }
  const escalated = { cmd: command, sandbox_permissions: 'require_escalated', justification: input.description }
  return oneOf({ Bash: input, bash: input, run_shell_command: input, exec_command: escalated })
}

export const readFile = (path) =>
  oneOf({
    Read: { file_path: path },
    read_file: { file_path: path },
    read: { filePath: path },
    exec_command: { cmd: `cat '${path}'` },
  })

/** Most agents overwrite only a file that they have read. The content ends with a line break. */
export function writeFile(path, content) {
  const input = { file_path: path, content }
  const patch = `*** Begin Patch\n*** Add File: ${path}\n${content.replace(/.*\n/g, '+$&')}*** End Patch`
  return oneOf({ Write: input, write_file: input, write: { filePath: path, content }, apply_patch: patch })
}

/** A tool of an MCP server, under the name that this agent gives it. */
export function callMcp(agent, server, tool, input) {
  if (agent === 'codex') return callTool(tool, input, `mcp__${server}`)
  const names = { gemini: `mcp_${server}_${tool}`, opencode: `${server}_${tool}` }
  return callTool(names[agent] ?? `mcp__${server}__${tool}`, input)
}

/** A script that makes these moves in each turn, one after each tool result. */
export const inOrder =
  (...moves) =>
  ({ results }) =>
    moves[Math.min(results.length, moves.length - 1)]
