import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/real-agents/*.test.ts'],
    globalSetup: 'test/support/setup.ts',
    testTimeout: 300_000,
    expect: { poll: { timeout: 90_000, interval: 100 } },
    reporters: 'verbose',
    // Each agent takes up to 600 MB.
    maxWorkers: 2,
  },
})
