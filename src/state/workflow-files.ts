// Finds workflows without reading them, so that listing their ids needs no parser.
import { Refusal } from '../engine/refusal.ts'
import { didYouMean } from '../engine/suggest.ts'
import { nameSome } from '../engine/text.ts'
import { BUILT_INS } from '../engine/workflow/built-ins.ts'
import { userDirectory } from './home.ts'
import { type Files, folderFiles } from './project-files.ts'

export const PROJECT_WORKFLOWS = '.warpforge/workflows'
const EXTENSION = /(?<=.)\.ya?ml$/

export interface WorkflowFile {
  id: string
  source: 'project' | 'global' | 'built-in'
  /** As messages show it. */
  file: string
  /** A file beside it with the same id, which is ignored. */
  twin?: string
  read(): Promise<string>
}

async function inFolder(source: 'project' | 'global', files: Files, folder: string): Promise<WorkflowFile[]> {
  const names = new Set((await files.list(folder)).filter((name) => EXTENSION.test(name)).sort())
  return [...names].map((name) => {
    const id = name.replace(EXTENSION, '')
    const file = files.nameOf(`${folder}/${name}`)
    const twin = name.endsWith('.yaml') && names.has(`${id}.yml`) ? `${id}.yml` : undefined
    async function read(): Promise<string> {
      const text = await files.read(`${folder}/${name}`)
      if (text === undefined) throw new Refusal(`${file}:1:1: It links to a missing file.`, 'Mend or remove the link.')
      return text
    }
    return { id, source, file, twin, read }
  })
}

/** The project's, then the user's, then the built-ins. The first with an id hides the others. */
export async function findWorkflows(project: Files): Promise<WorkflowFile[]> {
  const all: WorkflowFile[] = [
    ...(await inFolder('project', project, PROJECT_WORKFLOWS)),
    ...(await inFolder('global', folderFiles(userDirectory()), 'workflows')),
    ...[...BUILT_INS].map(([id, text]) => ({ id, source: 'built-in' as const, file: id, read: async () => text() })),
  ]
  const byId = new Map<string, WorkflowFile>()
  for (const found of all) if (!byId.has(found.id)) byId.set(found.id, found)
  return [...byId.values()]
}

export async function findWorkflow(project: Files, id: string): Promise<WorkflowFile> {
  const all = await findWorkflows(project)
  const found = all.find((workflow) => workflow.id === id)
  if (found) return found
  const ids = all.map((workflow) => workflow.id)
  throw new Refusal(
    `There is no workflow "${id}" in ${project.nameOf(PROJECT_WORKFLOWS)}, your own directory or the built-ins.` +
      didYouMean(id.replace(EXTENSION, '').replace(/.*\//, ''), ids),
    `Use one of ${nameSome(ids)}. \`warpforge workflow list\` describes them.`,
  )
}
