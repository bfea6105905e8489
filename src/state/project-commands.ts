// Guesses a project's checks from its files. A command is put together from fixed words, never from a file's text.
import type { Files } from './project-files.ts'

export interface FoundCommands {
  format?: string
  lint?: string
  types?: string
  test?: string
  /** `make check`: the tests in a GNU project, but in others often only a linter. */
  lastResort?: string
  /** What a new worktree needs first. */
  setup?: string
}

interface Project {
  names: string[]
  /** The names in `tests/`. */
  tests: string[]
  /** Empty for a file that is missing or unreadable. */
  text(name: string): Promise<string>
}

/** Cheap ones first. */
const KINDS = ['format', 'lint', 'types', 'test'] as const

/** What a script or a make target may be called, the best first: one that only checks beats one that rewrites. */
const NAMES = {
  format: ['format:check', 'format-check', 'fmt:check', 'fmt-check', 'check-format', 'format', 'fmt'],
  lint: ['lint'],
  types: ['typecheck', 'type-check', 'check-types'],
  test: ['test'],
}

const byName = (exists: (name: string) => boolean, command: (name: string) => string): FoundCommands =>
  Object.fromEntries(
    KINDS.flatMap((kind) =>
      NAMES[kind]
        .filter(exists)
        .slice(0, 1)
        .map((name) => [kind, command(name)]),
    ),
  )

const LOCKS = { pnpm: /^pnpm-(lock|workspace)\.yaml$/, yarn: /^yarn\.lock$/, bun: /^bun\.lockb?$/ }

async function node({ names, text }: Project): Promise<FoundCommands> {
  const { scripts, packageManager } = JSON.parse(await text('package.json'))
  const locks = Object.entries(LOCKS)
  const [tool = 'npm'] =
    locks.find(([name, lock]) =>
      packageManager ? `${packageManager}`.startsWith(`${name}@`) : names.some((file) => lock.test(file)),
    ) ?? []
  // `npm init` writes a test script that only fails.
  const exists = (name: string): boolean => Boolean(scripts?.[name]) && !/no test specified/.test(scripts[name])
  return {
    ...byName(exists, (name) => (name === 'test' && tool !== 'bun' ? `${tool} test` : `${tool} run ${name}`)),
    setup: tool === 'npm' && names.includes('package-lock.json') ? 'npm ci' : `${tool} install`,
  }
}

async function python({ names, tests, text }: Project): Promise<FoundCommands> {
  const isSetting = /^(pyproject\.toml|setup\.cfg|tox\.ini|requirements.*\.txt)$/
  const settings = (await Promise.all(names.filter((name) => isSetting.test(name)).map(text))).join('\n')
  const uses = (tool: RegExp, file: RegExp): boolean => tool.test(settings) || names.some((name) => file.test(name))
  const runner = names.includes('uv.lock') ? 'uv run ' : names.includes('poetry.lock') ? 'poetry run ' : ''
  const hasTests = [...names, ...tests].some((name) => /^(conftest|test_.*)\.py$/.test(name))
  return {
    ...(uses(/\bruff\b/, /^\.?ruff\.toml$/) && { lint: `${runner}ruff check` }),
    ...(/^\[tool\.ruff\.format\]/m.test(settings) && { format: `${runner}ruff format --check` }),
    ...(/^\[tool\.black\]/m.test(settings) && { format: `${runner}black --check .` }),
    ...((hasTests || uses(/\bpytest\b/, /^pytest\.ini$/)) && { test: `${runner}pytest` }),
  }
}

async function cargo({ names }: Project): Promise<FoundCommands> {
  return names.includes('Cargo.toml') ? { format: 'cargo fmt --check', lint: 'cargo clippy', test: 'cargo test' } : {}
}

async function go({ names }: Project): Promise<FoundCommands> {
  return names.includes('go.mod') ? { format: 'go fmt ./...', lint: 'go vet ./...', test: 'go test ./...' } : {}
}

async function make({ names, text }: Project): Promise<FoundCommands> {
  const file = ['GNUmakefile', 'makefile', 'Makefile'].find((name) => names.includes(name))
  const rules = file ? [...(await text(file)).matchAll(/^([\w -]+):(?!:?=)/gm)] : []
  const targets = rules.flatMap(([, list = '']) => list.split(' '))
  const found = byName(
    (name) => targets.includes(name),
    (name) => `make ${name}`,
  )
  return { ...found, lastResort: targets.includes('check') ? 'make check' : undefined }
}

/** A make target usually wraps the other tools, so it stands for all of its kind. */
export async function findCommands(files: Files): Promise<{ checks: string[]; test?: string; setup?: string }> {
  const text = async (name: string): Promise<string> => (await files.read(name).catch(() => '')) ?? ''
  const project = { names: await files.list('.'), tests: await files.list('tests'), text }
  const [wrapped, ...own] = await Promise.all(
    [make, node, cargo, go, python].map((find) => find(project).catch((): FoundCommands => ({}))),
  )
  const of = (kind: keyof FoundCommands): string[] =>
    wrapped?.[kind] ? [wrapped[kind]] : own.flatMap((found) => found[kind] ?? [])
  const spare = of('test').length > 0 ? [] : of('lastResort')
  return { checks: [...KINDS.flatMap(of), ...spare], test: of('test')[0] ?? spare[0], setup: of('setup')[0] }
}
