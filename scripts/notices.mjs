import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** For a package without a licence file. */
function noticeInReadme(folder, license) {
  const readme = readdirSync(folder).find((file) => /^readme/i.test(file))
  const [, notice] =
    /^#+ Licen[cs]e.*\n([\s\S]*?)(?=^#|$(?![\s\S]))/im.exec(readme ? readFileSync(join(folder, readme), 'utf8') : '') ??
    []
  return (
    notice?.trim() ||
    `It names its licence and has no text of it. The terms of ${license} stand elsewhere in this file.`
  )
}

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim())
  const by = author ? `, by ${author.name ?? author}` : ''
  const body = texts.length > 0 ? texts : [noticeInReadme(folder, license)]
  return [`${name} ${version} (${license})${by}`, ...body].join('\n\n')
}

/** The licences of the packages that these bundled files come from. */
export function noticesFor(files) {
  const folders = new Set(files.flatMap((file) => /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []))
  const notices = [...folders].map(noticeOf).sort()
  return `${['Warpforge bundles these packages.', ...notices].join(`\n\n${'='.repeat(80)}\n`)}\n`
}
