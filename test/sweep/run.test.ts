import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { sh } from '../faults/support.ts'
import { block, endTurn, finding, reply, sayOutputOf, shell } from '../support/script.ts'
import { openRepo } from '../support/world.ts'
import { sweep } from './sweep.ts'

const print = (value) => `printf '%s' '${block(value)}'`
const inOwnSession = shell('setsid sleep 60 &')

// Like real ones, these agents go by their prompt and the files, so a turn that is taken again ends the same.
const AGENTS = {
  planner: reply('Change sum.js.'),
  coder: [
    inOwnSession,
    sayOutputOf(`case "$PROMPT" in
      *'Overflow is ignored'*) echo guarded > guard.js; echo Guarded. ;;
      *'tested.js is missing'*) echo tested > tested.js; echo Tested. ;;
      *'Answer: 8080'*) echo 8080 > sum.js; echo Written. ;;
      *) ${print({ need_user_input: 'Which port?' })} ;;
    esac`),
    endTurn(),
  ],
  strict: [
    inOwnSession,
    sayOutputOf(`if test -f guard.js; then ${print({ verdict: 'approve' })}
      else ${print({ verdict: 'request_changes', findings: [finding('Overflow is ignored')] })}; fi`),
    endTurn(),
  ],
  mild: reply(block({ verdict: 'approve' })),
}
const CHECK = 'echo >> ../checks; test -f tested.js || { echo "tested.js is" missing; exit 1; }'

/** Saves each answer once, and without a question's id, so that one that is lost or used twice shows. */
function answerForms(repo) {
  const answers = ['approve', '8080']
  let given = 0
  const timer = setInterval(() => {
    try {
      const [id] = readdirSync(join(repo.dir, '.warpforge/runs')).filter((name) => name !== '.gitignore')
      const form = `.warpforge/runs/${id}/answer.yaml`
      if (repo.read(form).includes(`question: q${given + 1}-`)) repo.write(form, { answer: answers[given++] })
    } catch (error) {
      if (error.code !== 'ENOENT') throw error
    }
  }, 10)
  return () => clearInterval(timer)
}

const journalOf = (repo) =>
  sh(
    repo,
    `for ref in $(git for-each-ref --format='%(refname)' refs/warpforge/runs); do
       for page in $(git ls-tree --name-only $ref | grep ^journal); do git cat-file blob $ref:$page; done
     done`,
  )

sweep('run', () => {
  const repo = openRepo('calculator', AGENTS, {
    config: { checks: [CHECK] },
    workflow: { plan: { agent: 'planner', approve: true } },
    review: { reviewers: [{ agent: 'strict' }, { agent: 'mild' }] },
  })
  const args = ['run', 'Add subtraction']
  return {
    repo,
    args,
    points: /git .*update-ref /,
    attend: () => answerForms(repo),

    async recover() {
      const recorded = journalOf(repo)
      const [run] = await repo.warpforge('list', '--all')
      if (run?.status === 'finished') return
      if (run) expect(['interrupted', 'waiting']).toContain(run.status)
      const { child, done } = repo.start(run ? ['resume'] : args)
      const stuck = setTimeout(() => child.kill('SIGKILL'), 60_000)
      const { code, stderr } = await done
      clearTimeout(stuck)
      expect(code, stderr).toBe(0)
      expect(journalOf(repo).slice(0, recorded.length)).toBe(recorded)
    },

    async outcome() {
      const { id, outcome, tree, round, findings } = await repo.warpforge('show')
      const journal = journalOf(repo)
        .split('\n')
        .map((line) => JSON.parse(line))
      const all = (type) => journal.filter((entry) => entry.type === type)
      // Nothing ran that the record does not know of, so the ends below count all the work that was completed.
      const starts = (which) => all('step_started').filter(which).length
      for (const name of Object.keys(AGENTS)) {
        expect(repo.world.prompts(name).length).toBeLessThanOrEqual(starts(({ agent }) => agent === name))
      }
      expect(repo.read('../checks').length).toBeLessThanOrEqual(starts(({ kind }) => kind === 'command'))
      const ends = all('step_ended').filter(({ end }) => end !== 'interrupted')
      return {
        outcome,
        tree,
        round,
        findings: findings.map(({ status }) => status),
        steps: ends.map(({ step, end }) => `${step.replace(/^\d+-/, '')} ${end}`).sort(),
        answers: all('answer').map(({ answer }) => answer),
        verdicts: repo.git('notes', '--ref=warpforge/verdicts', 'show', tree).match(/"format"/g).length,
        timeline: repo.read(`.warpforge/runs/${id}/timeline.md`).match(/Approved by run/g),
        status: repo.git('status', '--porcelain'),
      }
    },

    expected: {
      outcome: 'approved',
      round: 3,
      findings: ['fixed'],
      steps: [
        ...['check failed', 'check passed', 'check passed', 'fix done', 'fix done'],
        ...['implement asked', 'implement done', 'plan done', ...Array(4).fill('review done')],
      ],
      answers: ['approve', '8080'],
      verdicts: 1,
      timeline: ['Approved by run'],
      status: ' M sum.js\n?? guard.js\n?? tested.js',
    },
  }
})
