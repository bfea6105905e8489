// The loop with real agents on the scripted model: real-agents.js RUNS [PEERS]. It runs inside `npm run with-agents`.
// takt has no ACP client, so only acpx can drive the same agent.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { KNOWN_AGENTS } from '../src/agents/known.ts'
import { CHOSEN } from '../test/real-agents/rig/agents.ts'
import { aimAgentsAt } from '../test/real-agents/rig/home.ts'
import { startModel } from '../test/real-agents/rig/model.ts'
import { approval, isReview, rejection, rewriteSum } from '../test/real-agents/rig/parts.ts'
import { BEST_PEER, printResult, trialsOf } from './goals/goal.ts'
import { takeTurns } from './support/measure.ts'
import { put, Sandbox } from './support/sandbox.ts'
import { acpx } from './tools/acpx.ts'
import { configure, warpforge } from './tools/warpforge.ts'

const [runs, peers] = process.argv.slice(2)
const OBJECTION = 'The first draft is never right'
const EVERY_TURN = 'write reject reject reject write approve approve approve'

async function timeLoop(tool, agent) {
  const [box, model, turns] = [new Sandbox(), await startModel(), []]
  const file = join(box.dir, 'sum.js')
  put(file, '// empty\n')
  box.commit()
  // This PATH has the agents' Node first. With CI set, a question ends the run instead of waiting.
  Object.assign(box.env, aimAgentsAt(model.url, box.home, { loggedIn: true }), { PATH: process.env.PATH, CI: 'true' })
  model.script = (request) => {
    if (isReview(request)) {
      const content = readFileSync(file, 'utf8').includes('second')
      turns.push(content ? 'approve' : 'reject')
      return content ? approval : rejection(OBJECTION)
    }
    if (request.results.length === 0) turns.push('write')
    return rewriteSum(box, request.prompt.includes(OBJECTION) ? '// second\n' : '// first\n')(request)
  }
  const command = tool.loop(box)
  if (tool === warpforge) configure(box, agent)
  const { ms } = await box.run(command).finally(model.close)
  if (turns.join(' ') !== EVERY_TURN) throw new Error(`${tool.name} took other turns than the loop's: ${turns}`)
  return ms
}

for (const { id, name, command } of KNOWN_AGENTS.filter(({ id }) => CHOSEN.includes(id))) {
  const tools = [warpforge, ...(peers ? [acpx(peers, () => command.split(' '))] : [])]
  printResult({
    title: `whole loop, ${name} on a scripted model`,
    figures: await takeTurns(
      Number(runs),
      trialsOf(tools, (tool) => timeLoop(tool, id)),
    ),
    goals: [{ against: BEST_PEER, most: 1 }],
  })
}
