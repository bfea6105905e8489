// A built-in is the very text that `workflow copy` writes, so a copy cannot behave differently.
import { ALL_CONTEXT, fixPrompt, implementPrompt, planPrompt, reviewPrompt } from '../prompts/defaults.ts'
import type { ContextItem } from './model.ts'
import { available } from './parts.ts'
import { testerPrompt, testFirstPrompt } from './test-first-prompts.ts'
import { APPROVE_PLAN } from './version-1.ts'

const ACCEPTOR_CONTEXT: ContextItem[] = ['prompt', 'diff']

/** A literal block scalar, indented by this many spaces. */
const block = (indent: number, text: string): string => `|\n${text.replace(/^(?=.)/gm, ' '.repeat(indent))}`

const LIMITS = `# These replace the configured ones.
# checks: [npm run lint, npm test]
# idle_timeout: 10m
# budget: { time: 2h, cost: 5 }`

const plan = (): string => `plan:
  agent:
  model:
  approve: false # true asks you before anything is implemented
  prompt: ${block(4, planPrompt())}`

const loop = (planned: boolean): string => `version: 1
name: ${planned ? 'Plan + implement' : 'Implement'} + review loop
description: ${planned ? 'Plans, implements' : 'Implements'}, then checks, reviews and fixes until the change is approved.

${LIMITS}

# An empty agent or model is the one that the run starts with.
${planned ? plan() : 'plan: false # plan-review-loop shows a plan stage, and prompts that use it'}

implement:
  agent:
  model:
  prompt: ${block(4, implementPrompt(planned))}

review:
  max_rounds: 3 # 1 to 5
  on_limit: ask # or finish
  reask: same_session # or fresh, for a new reviewer in each round
  quorum: # how many must give a verdict, if more than half
  context: [${ALL_CONTEXT.join(', ')}] # to change this, also remove the prompt below
  reviewers: # 1 to 4, side by side
    - agent:
      model:
      focus:
      prompt: ${block(8, reviewPrompt(available(ALL_CONTEXT, planned)))}

# An empty agent or model here is the implementer's.
fix:
  agent:
  model:
  reask: same_session # or fresh
  prompt: ${block(4, fixPrompt(available(ALL_CONTEXT, planned)))}
`

const testFirst = (): string => `version: 2
name: Test first
description: A tester writes failing tests, which the implementer must make pass and cannot change.

${LIMITS}

# An empty agent or model is the one that the run starts with.
stages:
  - id: tests
    needs: []
    edits: true
    agent:
    model:
    prompt: ${block(6, testerPrompt())}
    max_rounds: 3 # 1 to 5
    on_limit: ask # or finish
    checks:
      - use: test # the configured test command
        expect: failure
        timeout: # by default, the configured check_timeout

  - id: implement
    needs: [tests]
    when: # such as { changed: [src/**] } or { run: test -f Makefile }
    agent:
    model:
    prompt: ${block(6, testFirstPrompt())}
    protect:
      - "**/{test,tests,Tests,spec,specs,__tests__,testdata}/**"
      - "**/*{.,_,-}{test,spec}.*"
      - "**/{test_*,test.*,tests.*,conftest.py}"
      - "**/*{Test,Tests}.*"
    max_rounds: 4
    on_limit: ask
    checks:
      - use: checks # all the configured checks, the tests among them
      - review:
          reask: same_session # or fresh
          quorum:
          context: [${ALL_CONTEXT.join(', ')}]
          reviewers:
            - agent:
              model:
              focus: Whether the tests pin down the task, and whether the code solves it in general and not only for them.
              prompt: ${block(16, reviewPrompt(available(ALL_CONTEXT, false)))}
    fix:
      agent:
      model:
      reask: same_session # or fresh
      prompt: ${block(8, fixPrompt(available(ALL_CONTEXT, false)))}
`

const thorough = (): string => `version: 2
name: Thorough
description: A plan that you approve, checks, a panel of three, and a last look by a reviewer who knows only the task.

${LIMITS}

# An empty agent or model is the one that the run starts with.
stages:
  - id: plan
    needs: []
    edits: false
    agent:
    model:
    prompt: ${block(6, planPrompt())}
    checks:
      - approval: ${APPROVE_PLAN}

  - id: implement
    needs: [plan]
    when: # such as { changed: [src/**] } or { run: test -f Makefile }
    agent:
    model:
    prompt: ${block(6, implementPrompt(true))}
    protect: [] # globs of files that this stage may not change
    max_rounds: 5 # 1 to 5
    on_limit: ask # or finish
    checks:
      - use: checks # all the configured checks
        expect: success
        timeout: # by default, the configured check_timeout
      - review:
          reask: same_session
          quorum: 3 # each has its own focus, so none can be spared
          context: [${ALL_CONTEXT.join(', ')}]
          reviewers:
            - agent:
              model:
              focus: Correctness. Edge cases, error paths, concurrency, and the callers of whatever changed.
              prompt: &review ${block(16, reviewPrompt(ALL_CONTEXT))}
            - focus: Security and data. Untrusted input, permissions, secrets, migrations, and whatever cannot be undone.
              prompt: *review
            - focus: Tests and compatibility. Whether the tests would fail without the change, and what existing users lose.
              prompt: *review
      - review: # the acceptor: always a new session, which sees neither the plan nor the author's account
          reask: fresh
          context: [${ACCEPTOR_CONTEXT.join(', ')}]
          reviewers:
            - agent:
              model:
              focus: Acceptance. List what the task asks for, and confirm each point in the result. A missing one blocks.
              prompt: ${block(16, reviewPrompt(ACCEPTOR_CONTEXT))}
    fix:
      agent:
      model:
      reask: same_session # or fresh
      prompt: ${block(8, fixPrompt(ALL_CONTEXT))}
`

export const BUILT_INS: ReadonlyMap<string, () => string> = new Map([
  ['review-loop', () => loop(false)],
  ['plan-review-loop', () => loop(true)],
  ['test-first', testFirst],
  ['thorough', thorough],
])
