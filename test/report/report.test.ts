import { appendFileSync, chmodSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { marked } from 'marked'
import { chromium } from 'playwright-core'
import { afterAll, test as anyTest, expect } from 'vitest'
import which from 'which'
import { approve, ask, edit, finding, reject, reply, shell, write } from '../support/script.ts'
import { openRepo } from '../support/world.ts'
import { eventfulRun, SECRET } from './support.ts'

const executablePath = process.env.CHROMIUM ?? which.sync('chromium', { nothrow: true })
const browser = executablePath && (await chromium.launch({ executablePath }))
const test = anyTest.skipIf(!browser)
afterAll(() => browser?.close())

/** Opens the run's page. `trouble` gathers each request beyond the page itself, and each complaint of the browser. */
async function openPage(repo, ...options) {
  const { path } = await repo.warpforge('report', ...options)
  const page = await browser.newPage()
  const trouble = []
  page.on('console', (message) => trouble.push(message.text()))
  page.on('request', (request) => request.isNavigationRequest() || trouble.push(request.url()))
  await page.goto(pathToFileURL(path).href)
  return { page, path, trouble, texts: (selector) => page.locator(selector).allTextContents() }
}

const printed = async (repo, format) => (await repo.cli('report', '--format', format)).stdout
const modeOf = (path) => statSync(path).mode & 0o777

test('every format gives the verdict with its waiver and abstention, and only the private page has secrets', async () => {
  const { repo, run } = await eventfulRun()
  const { page, path, trouble, texts } = await openPage(repo)
  const headline = 'Approved, with 1 waiver and 1 abstention'
  expect(await texts('#verdict h2')).toEqual([headline])
  expect((await texts('#verdict dt')).slice(0, 3)).toEqual(['Abstained', 'Waived F2', 'Check passed'])
  expect(await texts('.line:has(+ #at-F2) code')).toEqual(['export function divide(a, b) {'])
  expect(await texts('#F2 .remark')).toEqual(['The fixer: sum coerces them too.', 'Waived: Coercion is out of scope.'])
  expect(await texts('.added mark')).toContain(', and more')
  expect(await texts('.file .tag.plain')).toContain('was old.txt')
  expect(await texts('.rounds li > :last-child')).toEqual(['Raised F1 F2 F3', 'Still open F2Closed F1'])
  expect(await texts('tfoot td')).toEqual([expect.any(String), '24,600', '1,260', '–'])

  await page.locator('.chart a').first().click()
  expect(await page.getByText(SECRET).isVisible()).toBe(true)
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor)
  expect(await background()).toBe('rgb(246, 247, 249)')
  await page.emulateMedia({ colorScheme: 'dark' })
  expect(await background()).toBe('rgb(14, 17, 22)')
  await page.setViewportSize({ width: 360, height: 700 })
  const overflowing = (all) => all.filter((one) => one.scrollWidth > one.clientWidth).length
  expect(await page.locator('html, .card').evaluateAll(overflowing)).toBe(0)
  expect(trouble).toEqual([])

  expect(path).toBe(join(repo.dir, '.warpforge/runs', run.id, 'report.html'))
  expect(modeOf(path)).toBe(0o600)
  expect(repo.git('status', '--porcelain')).not.toContain('.warpforge')
  const shared = (await repo.cli('report', '--no-transcripts', '--out', '-')).stdout
  const [markdown, annotations] = [await printed(repo, 'markdown'), await printed(repo, 'github')]
  for (const text of [shared, markdown, annotations]) {
    for (const part of ['1 waiver and 1 abstention', 'Coercion is out of scope.', 'security: asked twice']) {
      expect(text).toContain(part)
    }
    expect(text).not.toContain(SECRET)
  }
  expect(annotations.match(/^::.*?::/gm)).toEqual([
    '::warning title=Warpforge%3A Approved%2C with 1 waiver and 1 abstention::',
    '::warning file=sum.js,line=5,title=F2 (medium%2C waived)::',
    '::notice file=README.md,line=2,title=F3 (low%2C advisory)::',
  ])
})

test('markup and escapes from tasks, agents and file names stay text', async () => {
  const markup = '</pre><img src=x> [a](b) @team fixes #1 100%0A\n::error::forged \u001b]0;title\u0007\u202e ``` end'
  const file = 'a,b: <img src=y>\n"%.js'
  const repo = openRepo(
    'calculator',
    {
      coder: [write(file, `${markup}\n`), reply(markup)],
      reviewer: [reject(finding(markup, { file }), finding('Outside the diff', { file, line: 99 }))],
    },
    { review: { max_rounds: 1, on_limit: 'finish' } },
  )
  await repo.warpforge('run', markup)
  const { page, path, trouble, texts } = await openPage(repo)
  expect(await texts('#verdict h2')).toEqual(['Not approved'])
  expect(await page.locator('img, script').count()).toBe(0)
  expect((await texts('.line:has(+ #at-F1) code'))[0]).toContain('</pre><img src=x>')
  expect((await texts('.line code'))[1]).toContain('␛]0;title␇<U+202E>')
  expect(await texts('summary + #at-F2 .prose')).toEqual(['Outside the diff'])
  expect(trouble).toEqual([])

  const [markdown, annotations] = [await printed(repo, 'markdown'), await printed(repo, 'github')]
  for (const text of [readFileSync(path, 'utf8'), markdown, annotations]) {
    for (const control of ['\u001b', '\u0007', '\u202e']) expect(text).not.toContain(control)
  }
  expect(marked.parse(markdown).replace(/<code.*?<\/code>/gs, '')).not.toMatch(/<img|<a |@team|#1|forged/)
  const lines = annotations.trimEnd().split('\n')
  expect(lines).toHaveLength(3)
  expect(lines[1]).toMatch(/^::error file=a%2Cb%3A <img src=y>%0A"%25\.js,line=1,title=F1 .*100%250A%0A::error::forged/)
})

test('an approval without commands says that no checks ran, also once the folder is lost', async () => {
  const repo = openRepo('calculator', { coder: edit('draft'), reviewer: approve() })
  await repo.run()
  rmSync(join(repo.dir, '.warpforge/runs'), { recursive: true })
  const { texts } = await openPage(repo)
  expect(await texts('#verdict .warn dd')).toEqual(['no checks ran'])
  expect((await texts('.said'))[0]).toContain('There is no transcript')
  expect(await printed(repo, 'markdown')).toContain('no checks ran')
  expect(await printed(repo, 'github')).toMatch(/^::warning .*no checks ran/)
  expect(repo.git('status', '--porcelain')).toBe(' M sum.js')
})

test('a run that waits has no verdict; --out picks the file, and bad options are refused', async () => {
  const repo = openRepo('calculator', { coder: ask('Which way?'), reviewer: approve() })
  await repo.run()
  await repo.cli('report', '--out', 'notes/body.md')
  expect(repo.read('notes/body.md')).toContain('**Waiting for an answer.** There is no verdict yet.')
  repo.write('page.html', 'Readable by all')
  chmodSync(join(repo.dir, 'page.html'), 0o644)
  const { path, texts } = await openPage(repo, '--out', 'page.html')
  expect(await texts('#verdict h2')).toEqual(['Waiting for an answer'])
  expect(modeOf(path)).toBe(0o600)
  for (const options of [['--format', 'markdwn'], ['--format', 'constructor'], ['--out', 'notes'], ['nothing']]) {
    expect(await repo.cli('report', ...options)).toMatchObject({ code: 2, stderr: expect.stringContaining('hint:') })
  }
})

test('large changes and transcripts are cut, and each cut is marked', async () => {
  const generate = 'mkdir many; for i in $(seq 1500); do echo $i > many/$i.txt; done; seq 3000 > zz.txt'
  const repo = openRepo('calculator', {
    coder: [shell(generate), reply('Generated.')],
    reviewer: approve(finding('Far down', { file: 'zz.txt', line: 2900, severity: 'low' })),
  })
  const folder = join(repo.dir, '.warpforge/runs', (await repo.run()).id)
  const log = readdirSync(folder).find((name) => name.endsWith('.log'))
  appendFileSync(join(folder, log), `${'chatter\n'.repeat(6_250_000)}last words`)
  const { path, texts } = await openPage(repo)
  expect(await texts('.cut')).toEqual([
    expect.stringContaining("the rest of this file's change"),
    expect.stringContaining('501 more files'),
    expect.stringMatching(/49,7\d\d,\d+ bytes/),
  ])
  expect(await texts('#at-F1 .prose')).toEqual(['Far down'])
  expect((await texts('.cut + pre'))[0]).toMatch(/last words$/)
  expect(statSync(path).size).toBeLessThan(2_000_000)
  const markdown = await printed(repo, 'markdown')
  expect(markdown).toMatch(/… and 1,\d+ more/)
  expect(markdown.length).toBeLessThan(65_536)
})
