import { expect, test } from 'vitest'
import { approve, gate, reply } from '../support/script.ts'
import { openRepo } from '../support/world.ts'
import { does, expectRefusal, filesOf, gitStateOf, lines, repoWhere, sh, worktreeOf } from './support.ts'

const setLine = (number, text) => `perl -pi -e '$_ = "${text}\\n" if $. == ${number}' list.txt`
const files = { 'list.txt': lines() }

test.each(['sha1', 'sha256'])('every kind of change is applied, undone and brought back (%s)', async (format) => {
  const change = [
    'mv list.txt renamed.txt',
    'chmod +x sum.js',
    'rm was-file && mkdir was-file && echo inner > was-file/inner',
    'rm -r was-folder && echo flat > was-folder',
    'rm -r linked && ln -s .. linked',
    'rm -r gone',
    "printf '\\000\\377' > image.bin",
    "echo odd > '-a *\"é\nb'",
    ...(process.platform === 'linux' ? ['echo latin > "$(printf \'caf\\351\')"'] : []),
  ]
  const start = {
    ...files,
    'was-file': 'f',
    'was-folder/a/b': 'b',
    'linked/c': 'c',
    'gone/d/e': 'e',
    'image.bin': '\0',
  }
  const repo = repoWhere(change.join(' && '), { files: start, init: [`--object-format=${format}`] })
  const run = await repo.run('--worktree')
  const [before, state] = [filesOf(repo), gitStateOf(repo)]
  const after = filesOf(worktreeOf(repo, run))

  const applied = await repo.warpforge('apply', run.id)
  expect(filesOf(repo)).toEqual(after)
  expect(applied).toMatchObject({ exitCode: 0, approved: true, tree: run.tree, warnings: [] })
  expect((await repo.cli('undo', run.id)).stdout).toMatch(/added +list.txt.*removed +renamed.txt.*changed +sum.js/s)
  expect(filesOf(repo)).toEqual(before)
  await repo.cli('undo', run.id)
  expect(filesOf(repo)).toEqual(after)
  expect(gitStateOf(repo)).toEqual(state)
  repo.commit()
  expect((await repo.cli('verify')).code).toBe(0)
})

test('apply merges with edits and renames, keeps what is staged, and says that this tree was not approved', async () => {
  const repo = repoWhere(setLine(1, 'theirs'), { files })
  const { id } = await repo.run('--worktree')
  sh(repo, `echo x >> sum.js && git stash -q && ${setLine(20, 'mine')} && git mv list.txt moved.txt`)
  const state = gitStateOf(repo)
  const { code, stderr } = await repo.cli('apply', id)
  expect([code, repo.read('moved.txt')]).toEqual([0, lines({ 1: 'theirs', 20: 'mine' })])
  expect(stderr).toMatch(/not the approved tree.*moved.txt/)
  expect(gitStateOf(repo)).toEqual(state)
  expect(repo.git('fsck', '--no-progress')).not.toContain('commit')
  expect((await repo.warpforge('apply', id)).files).toEqual([])
})

test('a conflict, an ignored file or a hidden edit in the way changes nothing, and is named', async () => {
  const repo = repoWhere(
    `${setLine(1, 'theirs')} && mkdir out && echo 1 | tee out/a local.ini && rm -r docs && echo > docs`,
    {
      files: { ...files, 'docs/a.md': 'a' },
    },
  )
  const { id } = await repo.run('--worktree')
  sh(repo, `${setLine(1, 'mine')} && echo mine > out`)
  await expectRefusal(repo, ['apply', id], /conflict.*: list.txt, out\./)
  repo.write('.git/info/exclude', 'out\n*.ini\n')
  sh(repo, 'git update-index --assume-unchanged list.txt && echo mine | tee local.ini docs/my.ini')
  await expectRefusal(repo, ['apply', id], /conflict.*: list.txt\./)
  sh(repo, 'git show HEAD:list.txt > list.txt')
  await expectRefusal(repo, ['apply', id], /in the way: local.ini, docs\/my.ini, out\./)
})

test('a second version replaces the first, whether that was kept, worked on or thrown away', async () => {
  const versions = [`${setLine(1, 'one')} && ${setLine(10, 'ten')} && echo > extra`, `${setLine(1, 'two')} && rm extra`]
  const repo = repoWhere([...versions, setLine(1, 'three'), setLine(1, 'four')], { files })
  const { id } = await repo.run('--worktree')
  const again = async () => {
    await repo.resume(id, '--note', 'Again')
    await repo.warpforge('apply', id)
    return repo.read('list.txt')
  }
  await repo.warpforge('apply', id)
  expect([await again(), repo.has('extra')]).toEqual([lines({ 1: 'two', 10: 'ten' }), false])
  sh(repo, setLine(10, 'mine'))
  expect(await again()).toBe(lines({ 1: 'three', 10: 'mine' }))
  repo.git('checkout', '.')
  expect(await again()).toBe(lines({ 1: 'four', 10: 'ten' }))
})

test('apply says what is not approved and what stays in the worktree, and works from there', async () => {
  const repo = repoWhere('echo new > new.txt', { workflow: { stages: [{ id: 'build' }] } })
  const run = await repo.run('--worktree')
  const worktree = worktreeOf(repo, run)
  worktree.write('later.txt', 'later\n')
  const { stderr } = await worktree.cli('apply')
  expect(repo.git('status', '--porcelain')).toBe('?? new.txt')
  expect(stderr).toMatch(/not approved.*ended unapproved.*stay there: later.txt/s)
})

test('apply says so when the worktree has gone back to a step', async () => {
  const repo = repoWhere(['echo 1 > new.txt', 'echo 2 > new.txt'])
  const { id } = await repo.run('--worktree')
  await repo.resume(id, '--note', 'Again')
  await repo.warpforge('undo', id, '--to', '1')
  expect((await repo.warpforge('apply', id)).warnings.join()).toContain(`undo ${id} --to STEP`)
  await repo.warpforge('undo', id, '--to', '1')
  expect(repo.read('new.txt')).toBe('1\n')
})

test('files go through the line-ending rules of the checkout', async () => {
  const repo = repoWhere(setLine(1, 'theirs'), { files: { ...files, '.gitattributes': '*.txt eol=crlf\n' } })
  sh(repo, 'rm list.txt && git checkout -q list.txt')
  const { id } = await repo.run('--worktree')
  expect((await repo.warpforge('apply', id)).approved).toBe(true)
  expect(repo.read('list.txt')).toBe(lines({ 1: 'theirs' }).replaceAll('\n', '\r\n'))
})

test('apply and undo are refused while a driver works in the directory', async () => {
  const repo = openRepo('calculator', {
    coder: [does('echo > new.txt'), gate('never'), reply('')],
    reviewer: approve(),
  })
  const { id } = await repo.run('--worktree')
  repo.start(['run', 'Busy'])
  await repo.world.prompted('coder', 2)
  await expectRefusal(repo, ['apply', id], /busy-\w+ is being driven in this directory/)
  await expectRefusal(repo, ['undo', 'busy'], /being driven/)
})
