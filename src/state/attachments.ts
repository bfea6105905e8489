import { isUtf8 } from 'node:buffer'
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { relative, resolve, sep } from 'node:path'
import { Refusal } from '../engine/refusal.ts'
import { byteLength, count } from '../engine/text.ts'
import type { Attachment } from '../engine/turn.ts'
import type { Repository } from '../git/repository.ts'

const KIB = 1024
const MIB = 1024 * KIB
const LIMITS = {
  text: {
    noun: 'text file',
    most: 20,
    each: 512 * KIB,
    together: 2 * MIB,
    hint: 'Attach less, or only some lines, as in `--attach FILE:10-20`.',
  },
  image: { noun: 'image', most: 4, each: 5 * MIB, together: 10 * MIB, hint: 'Attach fewer or smaller images.' },
}
/** Only the chosen lines count against the limit for text, but the whole file is read to find them. */
const LARGEST_READ = 16 * MIB
const SIGNATURES = { 'image/png': '89504e470d0a1a0a', 'image/jpeg': 'ffd8ff' } as const
const IMAGE_TYPES = ['image/png', 'image/jpeg'] as const

const inUnits = (bytes: number): string => (bytes < MIB ? `${bytes / KIB} KiB` : `${bytes / MIB} MiB`)
const sizeOf = (one: Attachment): number =>
  one.kind === 'text' ? byteLength(one.text) : Buffer.byteLength(one.base64, 'base64')

function readAttachment(repo: Repository, cwd: string, spec: string): Attachment {
  const refuse = (cause: string, hint: string): Refusal => new Refusal(`Cannot attach ${spec}: ${cause}.`, hint)
  // A file whose own name ends like a range is taken whole.
  const range = existsSync(resolve(cwd, spec)) ? null : /:(\d+)(?:-(\d+))?$/.exec(spec)
  const typed = resolve(cwd, spec.slice(0, range?.index))
  if (!existsSync(typed))
    throw refuse('there is no such file', 'Give its path from the current folder, as FILE or FILE:10-20.')
  const path = realpathSync(typed)
  const steps = relative(realpathSync(repo.root), path).split(sep)
  if (steps[0] === '..' || steps.includes('.git'))
    throw refuse('it is outside the working tree', `Copy it into ${repo.root} first.`)
  const stats = statSync(path)
  if (!stats.isFile()) throw refuse('it is not a file', 'Name each file with its own --attach.')
  if (stats.size > LARGEST_READ) throw refuse(`it is larger than ${inUnits(LARGEST_READ)}`, 'Attach an excerpt.')

  const name = steps.join('/')
  const bytes = readFileSync(path)
  const mimeType = IMAGE_TYPES.find((type) => bytes.toString('hex', 0, 8).startsWith(SIGNATURES[type]))
  if (mimeType && range) throw refuse('an image has no lines', 'Leave out the range.')
  if (mimeType) return { kind: 'image', name, mimeType, base64: bytes.toString('base64') }
  if (!isUtf8(bytes) || bytes.includes(0))
    throw refuse('it is not UTF-8 text, a PNG or a JPEG', 'Convert it to one of these.')
  const text = new TextDecoder().decode(bytes)
  if (!range) return { kind: 'text', name, text }

  const [first, last] = [Number(range[1]), Number(range[2] ?? range[1])]
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? []
  if (first < 1 || last < first || last > lines.length) {
    throw refuse(
      `that is not a range of its ${count(lines.length, 'line')}`,
      'Give the first and the last line, counted from 1.',
    )
  }
  return { kind: 'text', name: name + range[0], text: lines.slice(first - 1, last).join('') }
}

/** Reads each `path` or `path:10-20`, relative to `cwd`, and refuses at the first one that passes a limit. */
export async function readAttachments(repo: Repository, cwd: string, specs: string[]): Promise<Attachment[]> {
  const attachments: Attachment[] = []
  for (const spec of specs) {
    const attachment = readAttachment(repo, cwd, spec)
    attachments.push(attachment)
    const { noun, most, each, together, hint } = LIMITS[attachment.kind]
    const sizes = attachments.filter(({ kind }) => kind === attachment.kind).map(sizeOf)
    const passed =
      (sizes.length > most && count(most, noun)) ||
      (sizeOf(attachment) > each && `${inUnits(each)} for each ${noun}`) ||
      (sizes.reduce((sum, size) => sum + size) > together && `${inUnits(together)} for all ${noun}s together`)
    if (passed) throw new Refusal(`Cannot attach ${spec}: the limit is ${passed}.`, hint)
  }
  return attachments
}
