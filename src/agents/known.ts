import { askingEnvironment } from './opencode.ts'

export type Access = 'edit' | 'read'

/** How to start an agent, and what is known of its ways. A template of an unknown agent has only the first three. */
export interface AgentSpec {
  id: string
  name: string
  /** Runs through the shell, and speaks ACP on stdio. */
  command: string
  /** Defined in `agentTemplates`. */
  template?: boolean
  /** Where the adapters that Warpforge installs are kept. */
  adaptersDir?: string
  /** The command that installs it. */
  install?: string
  /** The agent's own CLI, when it speaks ACP only through this pinned package. */
  adapter?: { cli: string; package: string }
  /** The oldest Node that it runs on, where that is newer than what Warpforge needs. */
  node?: number
  /** How it names itself in the handshake. */
  introducedAs?: string
  /** How to log in, as the rest of a sentence. */
  login?: string
  /** Followed by a session's id, opens it in the agent's own CLI. */
  reopen?: string
  modes?: Record<Access, string>
  /** It asks its provider about a model that it does not list, and refuses one that does not exist. */
  verifiesModels?: boolean
  /** How it says, on stderr or in a thought, that it retries a failing provider. The group is the cause. */
  retryNotice?: RegExp
  env?: Record<string, string>
  /** Runs in the place of `acp` before the agent starts, and its output gives the variables to start it with. */
  preflight?: { subcommand: string; environment(output: string): Record<string, string> }
  /** Sent as `_meta` when a session opens. */
  sessionMeta?: Record<string, unknown>
}

/**
 * The mode that asks before every edit and command, so that the policy sees them all. Plan modes are no good for
 * reviewers: they hide tools, and steer the model to leave the mode instead of replying.
 */
const ASKING = { edit: 'default', read: 'default' }

/** In order of preference. */
export const KNOWN_AGENTS: readonly AgentSpec[] = [
  {
    id: 'claude',
    name: 'Claude Code',
    command: 'claude-agent-acp',
    install: 'npm install -g @anthropic-ai/claude-code',
    adapter: { cli: 'claude', package: '@agentclientprotocol/claude-agent-acp@0.117.1' },
    node: 22,
    introducedAs: '@agentclientprotocol/claude-agent-acp',
    login: 'run `claude auth login`, or set ANTHROPIC_API_KEY',
    reopen: 'claude --resume',
    modes: ASKING,
    verifiesModels: true,
    sessionMeta: {
      claudeCode: {
        // It would never be let out of plan mode again.
        options: { disallowedTools: ['EnterPlanMode'] },
        // Otherwise it retries a failing provider in silence, for minutes.
        emitRawSDKMessages: [{ type: 'system', subtype: 'api_retry' }],
      },
    },
  },
  {
    id: 'codex',
    name: 'Codex',
    command: 'codex-acp',
    install: 'npm install -g @openai/codex',
    adapter: { cli: 'codex', package: '@agentclientprotocol/codex-acp@2.14.1' },
    node: 22,
    introducedAs: '@agentclientprotocol/codex-acp',
    login: 'run `codex login`',
    reopen: 'codex resume',
    // In `workspace-write` it runs any command unasked, and may write to the run folders. Here it asks for each change.
    modes: { edit: 'read-only', read: 'read-only' },
  },
  {
    id: 'gemini',
    name: 'Gemini CLI',
    command: 'gemini --acp',
    install: 'npm install -g @google/gemini-cli',
    introducedAs: 'gemini-cli',
    login: 'run `gemini` and sign in, or set GEMINI_API_KEY',
    reopen: 'gemini --resume',
    modes: ASKING,
    retryNotice: /^\[Retry \d+\/\d+\] (.*)/,
  },
  {
    id: 'opencode',
    name: 'OpenCode',
    command: 'opencode acp',
    install: 'npm install -g opencode-ai',
    introducedAs: 'OpenCode',
    login: 'run `opencode auth login`',
    reopen: 'opencode --session',
    modes: { edit: 'build', read: 'build' },
    env: { OPENCODE_PRINT_LOGS: '1', OPENCODE_LOG_LEVEL: 'ERROR' },
    retryNotice: /message="stream error" .{0,300} small=false .{0,100} error\.error="(.*)"/,
    preflight: { subcommand: 'debug config', environment: askingEnvironment },
  },
  {
    id: 'qwen',
    name: 'Qwen Code',
    command: 'qwen --acp',
    install: 'npm install -g @qwen-code/qwen-code',
    node: 22,
    introducedAs: 'qwen-code',
    login: 'run `qwen` and type /auth',
    reopen: 'qwen --resume',
    modes: ASKING,
    // Otherwise it sits out a rate limit without a word, and would be taken for hung.
    env: { QWEN_CODE_UNATTENDED_RETRY: '1' },
    retryNotice: /^\[qwen-code\] (Waiting for API capacity)/m,
  },
  { id: 'goose', name: 'Goose', command: 'goose acp', login: 'run `goose configure`' },
  { id: 'junie', name: 'Junie', command: 'junie --acp true' },
  { id: 'cursor', name: 'Cursor', command: 'cursor-agent-acp' },
  { id: 'pi', name: 'Pi', command: 'pi-acp' },
]
