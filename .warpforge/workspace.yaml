# yaml-language-server: $schema=./schemas/workspace.schema.json
name: warpforge

checks:
  - npm run lint
  - npm run typecheck
  - npm test

allow:
  - npm run build
  - npm run format
  - npx vitest run *

worktree: { setup: npm ci }
