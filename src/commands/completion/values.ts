// Each source is loaded only when it is asked for, and none of them loads the validator.
import { existsSync, readdirSync } from 'node:fs'
import type { Repository } from '../../git/repository.ts'
import type { ListedRun } from '../../state/run-list.ts'
import type { Row } from '../../views/command-info.ts'
import { SCRIPTS } from './scripts.ts'
import type { Slot } from './slot.ts'

type Given = Slot['given']

const bare = (values: Iterable<string>): Row[] => [...values].map((value) => [value, ''])

const repository = async (): Promise<Repository> => (await import('../../git/repository.ts')).openRepository('.')

async function gitLines(...args: string[]): Promise<Row[]> {
  return bare((await (await import('../../git/command.ts')).git('.', args)).split('\n').filter(Boolean))
}

/** The runs that a command can do something with. Any other command takes them all. */
const FITS: Record<string, (run: ListedRun) => boolean> = {
  answer: ({ status }) => status === 'waiting',
  pause: ({ status }) => status === 'running' || status === 'waiting',
  stop: ({ status }) => status !== 'finished',
}

async function runs({ command }: Given): Promise<Row[]> {
  const { listRuns } = await import('../../state/run-list.ts')
  const fitting = (await listRuns(await repository())).runs.filter(FITS[command] ?? (() => true))
  return fitting.map(({ id, status, outcome, task }) => [id, `${outcome ?? status}: ${task}`])
}

async function namedRun({ values }: Given) {
  const [repo, { pickRun }, { loadRun }] = await Promise.all([
    repository(),
    import('../../state/run-list.ts'),
    import('../../state/run-store.ts'),
  ])
  const { run } = await loadRun(repo, await pickRun(repo, values.RUN))
  return { repo, run }
}

async function steps(given: Given): Promise<Row[]> {
  const { repo, run } = await namedRun(given)
  const folder = (await import('../../state/places.ts')).folderOf(repo, run)
  const logs = existsSync(folder) ? readdirSync(folder).filter((name) => /(?<!^driver)\.log$/.test(name)) : []
  return bare(logs.map((name) => name.slice(0, -'.log'.length)))
}

async function agents(): Promise<Row[]> {
  const [repo, { KNOWN_AGENTS }, { folderFiles, WORKSPACE_FILES }, { userDirectory }, { parse }] = await Promise.all([
    repository().catch(() => undefined),
    import('../../agents/known.ts'),
    import('../../state/project-files.ts'),
    import('../../state/home.ts'),
    import('yaml'),
  ])
  async function templatesIn(root: string | undefined, paths: readonly string[]): Promise<string[]> {
    const texts = root ? await Promise.all(paths.map(folderFiles(root).read)) : []
    const text = texts.find((found) => found !== undefined)
    return text?.includes('agentTemplates') ? Object.keys(parse(text).agentTemplates ?? {}) : []
  }
  const own = [templatesIn(userDirectory(), ['config.yaml']), templatesIn(repo?.root, WORKSPACE_FILES)]
  const templates = (await Promise.all(own.map((ids) => ids.catch(() => [])))).flat()
  return [...new Map([...bare(templates), ...KNOWN_AGENTS.map(({ id, name }): Row => [id, name])])]
}

async function workflows(): Promise<Row[]> {
  const [repo, { workingFiles }, { findWorkflows }] = await Promise.all([
    repository(),
    import('../../state/project-files.ts'),
    import('../../state/workflow-files.ts'),
  ])
  return (await findWorkflows(workingFiles(repo))).map(({ id, source }) => [id, source])
}

async function groups(): Promise<Row[]> {
  const names = await (await import('../../state/group-names.ts')).groupNames(await repository())
  return [...names.values()].map(({ name, archived }) => [name, archived ? 'archived' : ''])
}

const SOURCES: Record<string, (given: Given) => Promise<Row[]>> = {
  RUN: runs,
  STEP: steps,
  AGENT: agents,
  WORKFLOW: workflows,
  GROUP: groups,
  ANSWER: async (given) => bare((await namedRun(given)).run.questions[0]?.choices ?? []),
  FINDING: async (given) =>
    (await namedRun(given)).run.findings
      .filter(({ status }) => status === 'open' || status === 'disputed')
      .map(({ id, description }) => [id, description.slice(0, 80)]),
  REV: () => gitLines('for-each-ref', '--format=%(refname:short)', 'refs/heads', 'refs/remotes', 'refs/tags'),
  REMOTE: () => gitLines('remote'),
  SHELL: async () => bare(SCRIPTS.keys()),
  FORMAT: async () => bare(['html', 'markdown', 'github']),
}

/** What may stand for the argument or the option's value of this name. */
export const valuesFor = async (name: string, given: Given): Promise<Row[]> => (await SOURCES[name]?.(given)) ?? []
