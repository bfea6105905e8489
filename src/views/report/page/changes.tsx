/** @jsxImportSource hono/jsx */
import { amount, type ChangedFile, describeChange, type Report, type ReportedFinding } from '../report.ts'
import { type Row, readPatch } from './diff-rows.ts'
import { FindingCard, MOST_FINDINGS } from './findings.tsx'
import { Cut, Section, Tag } from './parts.tsx'

const MOST_FILES = 1000
const FILE_ROWS = 2000
const PAGE_ROWS = 20_000
const PAGE_CHARACTERS = 3_000_000
/** Beyond this many rows, a file without findings starts closed. */
const OPEN_ROWS = 1000

type Shown = ChangedFile & ReturnType<typeof readPatch> & { findings: ReportedFinding[]; open: boolean }

/** Files with findings come first, so that a cut takes the others. */
function choose({ files, findings }: Report): Shown[] {
  const byFile = new Map<string | undefined, ReportedFinding[]>()
  for (const one of findings.slice(0, MOST_FINDINGS)) byFile.set(one.file, [...(byFile.get(one.file) ?? []), one])
  let [rows, characters] = [0, 0]
  return files
    .toSorted((a, b) => Number(byFile.has(b.path)) - Number(byFile.has(a.path)))
    .slice(0, MOST_FILES)
    .map((file) => {
      const room = characters < PAGE_CHARACTERS ? Math.min(FILE_ROWS, PAGE_ROWS - rows) : 0
      const patch = readPatch(file.patch, room)
      rows += patch.rows.length
      for (const { text } of patch.rows) characters += text.length
      const own = byFile.get(file.path) ?? []
      return { ...file, ...patch, findings: own, open: own.length > 0 || rows <= OPEN_ROWS }
    })
}

const Cards = ({ findings }: { findings: ReportedFinding[] }) => (
  <>
    {findings.map((finding) => (
      <FindingCard finding={finding} id={`at-${finding.id}`} />
    ))}
  </>
)

const Line = ({ kind, before, after, text, words }: Row) => (
  <div class={`line ${kind}`}>
    <i>{before}</i>
    <i>{after}</i>
    <code>{words?.map(({ value, changed }) => (changed ? <mark>{value}</mark> : value)) ?? text}</code>
  </div>
)

function File({ path, added, removed, binary, notes, rows, cut, findings, open }: Shown) {
  const numbers = new Set(rows.map(({ after }) => after))
  return (
    <details class="card file" open={open}>
      <summary>
        <code>{path.replaceAll('\n', '\\n')}</code>{' '}
        {[...notes, ...(binary ? ['binary'] : [])].map((note) => (
          <Tag tone="plain">{note}</Tag>
        ))}
        {!binary && (
          <span class="counts">
            <span class="good">+{amount(added)}</span> <span class="bad">−{amount(removed)}</span>
          </span>
        )}
      </summary>
      <Cards findings={findings.filter(({ line }) => !line || !numbers.has(line))} />
      {rows.map((row) => (
        <>
          <Line {...row} />
          {row.after && <Cards findings={findings.filter(({ line }) => line === row.after)} />}
        </>
      ))}
      {cut && (
        <Cut>
          the rest of this file's change. <code>warpforge diff</code> has all of it.
        </Cut>
      )}
    </details>
  )
}

export const Changes = (report: Report) => (
  <Section id="changes" title="Changes" note={describeChange(report.files)}>
    {choose(report).map((file) => (
      <File {...file} />
    ))}
    {report.files.length > MOST_FILES && (
      <Cut>
        {amount(report.files.length - MOST_FILES)} more files. <code>warpforge diff {report.run.id}</code> has all.
      </Cut>
    )}
  </Section>
)
