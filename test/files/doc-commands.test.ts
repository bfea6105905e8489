// The commands and links in the docs, and the examples in --help, are held against the real thing.
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Cli } from 'clipanion'
import { parse } from 'shell-quote'
import { expect, test, vi } from 'vitest'
import { commandsUnder, commandTyped } from '../../src/commands/support/manifest.ts'
import { slugOf } from '../../src/engine/run/task.ts'
import { setPath } from '../onboarding/support.ts'
import { PROJECT } from '../support/paths.ts'
import { approve, edit } from '../support/script.ts'
import { Repo, World } from '../support/world.ts'

// Node cannot load clipanion's ES module build, which only a bundler can.
vi.mock('clipanion', async () => (await import('node:module')).createRequire(import.meta.url)('clipanion'))
vi.mock('warpforge:commands', () => ({ default: {} }))

const cli = Cli.from(Object.values(import.meta.glob('../../src/commands/*.ts', { eager: true, import: 'default' })))
const read = (path) => readFileSync(join(PROJECT, path), 'utf8')
const manifest = JSON.parse(read('dist/commands.json'))
const pages = ['README.md', 'CHANGELOG.md', ...readdirSync(join(PROJECT, 'docs')).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith('.md'),
)

const FENCE = /^ *```(\w*)\n(.*?)^ *```/gms
const proseOf = (page) => read(page).replace(FENCE, '')

/** The arguments of each `warpforge` in a piece of shell. */
function invocations(code) {
  const starts = /(?:^[ -]*(?:run: |\$ )?|[|&;(] *|\) )warpforge (.*)/gm
  return [...code.replace(/\\\n/g, ' ').matchAll(starts)].flatMap(([, rest]) => {
    const tokens = parse(rest.replace(/\)"$/, '').replace(/\$\{\{.*?\}\}/g, 'value'), () => 'value')
    const end = tokens.findIndex((token) => typeof token !== 'string')
    return [end < 0 ? tokens : tokens.slice(0, end), ...invocations(rest)]
  })
}

/** A sentence may name a command without its arguments, but only with options that it has. */
function isMention(args) {
  const words = args.filter((arg) => !arg.startsWith('-'))
  const command = commandTyped(manifest, words)
  const isKnown = command || words.length === 0 || words[0] === 'COMMAND' || commandsUnder(manifest, words).length > 0
  const options = ['--help', '--version', ...(command?.options.flatMap(({ names }) => names) ?? [])]
  return isKnown && args.every((arg) => !/^--./.test(arg) || options.includes(arg.replace(/=.*/, '')))
}

function parses(args) {
  if (args.some((arg) => /^--(help|version)$/.test(arg))) return isMention(args)
  try {
    return Boolean(cli.process(args))
  } catch {
    return false
  }
}

test('a wrong command is noticed', () => {
  const code = 'warpforge run "a b" --no-wait # fine\ncat x | warpforge run --fil -\n  run: warpforge group nope'
  expect(invocations(code).map(parses)).toEqual([true, false, false])
  expect(
    [
      ['workflow', 'copy'],
      ['workflow', 'cpoy'],
      ['run', '--nope'],
    ].map(isMention),
  ).toEqual([true, false, false])
})

test.each(pages)('the commands in %s parse', (page) => {
  const blocks = [...read(page).matchAll(FENCE)].filter(([, language]) => /^(sh|bash|console|ya?ml)$/.test(language))
  expect(blocks.flatMap(([, , code]) => invocations(code)).filter((args) => !parses(args))).toEqual([])
  const mentions = [...proseOf(page).matchAll(/`(warpforge\s[^`]*)`/g)].map(([, code]) => code.replace(/\s+/g, ' '))
  expect(mentions.flatMap(invocations).filter((args) => !isMention(args))).toEqual([])
})

test('the runs that examples name are ones that examples start', () => {
  const typed = pages.flatMap((page) => [...read(page).matchAll(FENCE)].flatMap(([, , code]) => invocations(code)))
  const commands = typed.filter((args) => !args.includes('--help') && parses(args)).map((args) => cli.process(args))
  const ids = commands.flatMap(({ task }) => (task ? slugOf(task) : []))
  // `log` also takes a step in that place.
  const named = commands.flatMap(({ path, run, first }) => (path[0] === 'log' ? [] : (run ?? first ?? [])))
  expect(named).toContain('fix-login')
  expect(named.filter((name) => !ids.some((id) => id.startsWith(name)))).toEqual([])
})

test('the walk through a group runs as it is written', () => {
  const world = new World({ coder: [edit('one')], reviewer: [approve()] })
  for (const name of ['api', 'web']) world.repo('calculator', { name })
  setPath(world)
  const [[, , script]] = read('docs/groups.md').matchAll(FENCE)
  const shown = execFileSync('sh', ['-ec', script], { cwd: world.dir, env: world.env, encoding: 'utf8', stdio: 'pipe' })
  expect(shown).toMatch(/Move invoices to cents.*in web ended: approved/s)
})

test('the examples in --help parse', () => {
  const examples = manifest.flatMap((command) => command.examples.flatMap(([, line]) => invocations(line)))
  expect(examples.length).toBeGreaterThanOrEqual(manifest.length)
  expect(examples.filter((args) => !parses(args))).toEqual([])
})

const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test.each(pages)('the links in %s resolve', (page) => {
  const links = [
    ...proseOf(page)
      .replace(/`[^`]*`/g, '')
      .matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g),
  ]
  const broken = links.filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page
    return !existsSync(join(PROJECT, target)) || (anchor && !anchorsOf(target).includes(anchor))
  })
  expect(broken.map(([link]) => link)).toEqual([])
})

test('the README links to every page', () => {
  expect(pages.slice(1).filter((page) => !read('README.md').includes(`(${page})`))).toEqual([])
})

test("this project's own .warpforge is valid, and its checks exist", async () => {
  const { code, stdout, stderr } = await new Repo(new World(), PROJECT).cli('workflow', 'check')
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' })
  expect(stdout).not.toMatch(/warning/)
  const named = [...read('.warpforge/workspace.yaml').matchAll(/npm run (\S+)/g)].map(([, script]) => script)
  expect(Object.keys(JSON.parse(read('package.json')).scripts)).toEqual(expect.arrayContaining(named))
})
