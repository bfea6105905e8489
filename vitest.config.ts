import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/repos/**', 'test/real-agents/**'],
    globalSetup: 'test/support/setup.ts',
    testTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 50 } },
    // Scenarios mostly wait for processes, so more workers than cores is faster.
    maxWorkers: 4,
  },
})
