import picomatch from 'picomatch'

/** Matches paths from the repository's root. A folder stands for all that is in it, and `!` makes an exception. */
export function matcherOf(globs: string[]): (path: string) => boolean {
  const patterns = (negated: boolean): string[] =>
    globs
      .filter((glob) => glob.startsWith('!') === negated)
      .map((glob) => glob.replace(/^!?(\.?\/)?|\/$/g, '') || '**')
      .flatMap((glob) => [glob, `${glob}/**`])
  const included = patterns(false)
  const matches = picomatch(included.length > 0 ? included : '**', { dot: true, ignore: patterns(true), flags: 's' })
  return (path) => matches(path)
}
