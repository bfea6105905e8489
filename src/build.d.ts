// Provided by scripts/build.mjs.
declare const VERSION: string

declare module 'warpforge:commands' {
  const commands: Record<
    string,
    () => Promise<{ default: import('clipanion').CommandClass<import('./commands/support/command.ts').Context> }>
  >
  export default commands
}
