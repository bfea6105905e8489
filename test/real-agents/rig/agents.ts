// The real agents: the version that is tested, and the settings that aim each at the scripted model.

const KEY = 'not-a-real-key'
const noTelemetry = { general: { enableAutoUpdate: false }, privacy: { usageStatisticsEnabled: false } }
const openCodeModel = { cost: { input: 3, output: 15 }, limit: { context: 200_000, output: 8000 } }

/**
 * `model` is one to pin that is not the default, as a workflow names it and as the provider is then asked for it.
 * `instructions` are the repository's file and the user's. `forbidTouch` is a user's rule against the `touch` command.
 */
export const REAL_AGENTS = {
  claude: {
    model: { pinned: 'haiku', requested: /haiku/ },
    instructions: ['CLAUDE.md', '.claude/CLAUDE.md'],
    forbidTouch: ['.claude/settings.json', JSON.stringify({ permissions: { deny: ['Bash(touch:*)'] } })],
    env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }),
    files: () => ({}),
  },
  codex: {
    // Its other models call their tools through a script, which the scripted model does not write.
    model: { pinned: 'gpt-5.5[high]', requested: /gpt-5\.5/ },
    instructions: ['AGENTS.md', '.codex/AGENTS.md'],
    forbidTouch: ['.codex/rules/default.rules', 'prefix_rule(pattern = ["touch"], decision = "forbidden")'],
    env: () => ({ LOOPBACK_KEY: KEY, NO_BROWSER: '1' }),
    files: (url) => ({
      '.codex/config.toml': [
        'model = "gpt-5.5"',
        'model_provider = "loopback"',
        'check_for_update_on_startup = false',
        'analytics.enabled = false',
        '[model_providers.loopback]',
        'name = "loopback"',
        `base_url = "${url}/v1"`,
        'wire_api = "responses"',
        'env_key = "LOOPBACK_KEY"',
        'request_max_retries = 1',
        'stream_max_retries = 1',
      ].join('\n'),
    }),
  },
  gemini: {
    package: '@google/gemini-cli@0.72.0',
    model: { pinned: 'gemini-3.8-flash', requested: /flash/ },
    instructions: ['GEMINI.md', '.gemini/GEMINI.md'],
    forbidTouch: [
      '.gemini/policies/own.toml',
      '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch"\ndecision = "deny"\npriority = 100\n',
    ],
    env: (url) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: KEY,
      GEMINI_MODEL: 'gemini-2.5-pro',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    }),
    files: () => ({
      '.gemini/settings.json': JSON.stringify({
        ...noTelemetry,
        security: { auth: { selectedType: 'gemini-api-key' } },
      }),
    }),
  },
  opencode: {
    package: 'opencode-ai@1.19.5',
    model: { pinned: 'loopback/second', requested: /^second$/ },
    instructions: ['AGENTS.md', '.config/opencode/AGENTS.md'],
    forbidTouch: ['.config/opencode/config.json', JSON.stringify({ permission: { bash: { 'touch *': 'deny' } } })],
    env: () => ({
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    }),
    files: (url) => ({
      '.config/opencode/opencode.json': JSON.stringify({
        autoupdate: false,
        model: 'loopback/first',
        enabled_providers: ['loopback'],
        provider: {
          loopback: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: { first: openCodeModel, second: openCodeModel },
          },
        },
      }),
    }),
  },
  qwen: {
    package: '@qwen-code/qwen-code@0.24.4',
    model: { pinned: 'second', requested: /^second$/ },
    instructions: ['QWEN.md', '.qwen/QWEN.md'],
    forbidTouch: ['../calculator/.qwen/settings.json', JSON.stringify({ permissions: { deny: ['Bash(touch *)'] } })],
    env: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY, OPENAI_MODEL: 'first' }),
    files: (url) => ({
      '.qwen/settings.json': JSON.stringify({
        ...noTelemetry,
        security: { auth: { selectedType: 'openai' } },
        modelProviders: {
          openai: ['first', 'second'].map((id) => ({ id, envKey: 'OPENAI_API_KEY', baseUrl: `${url}/v1` })),
        },
        // Each of these would talk to the model in the background.
        memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
        ui: { enableFollowupSuggestions: false },
      }),
    }),
  },
}

/** The agents under test: those in TEST_AGENTS (such as `claude,codex`), else all. */
export const CHOSEN = process.env.TEST_AGENTS?.split(',') ?? Object.keys(REAL_AGENTS)

for (const id of CHOSEN) {
  if (!Object.hasOwn(REAL_AGENTS, id)) throw new Error(`TEST_AGENTS names "${id}". Known: ${Object.keys(REAL_AGENTS)}`)
}
