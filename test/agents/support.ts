import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import { approve, edit } from '../support/script.ts'
import { openRepo, put } from '../support/world.ts'

/** The calculator repository. An agent without a script of its own does its part well. */
export const cast = (scripts, options) =>
  openRepo('calculator', { coder: edit('changed'), reviewer: approve(), ...scripts }, options)

/** Changes the command that starts a scripted agent. */
export function wrapAgent({ world }, agent, wrap) {
  const path = join(world.home, 'config.yaml')
  const config = parse(readFileSync(path, 'utf8'))
  config.agentTemplates[agent].command = wrap(config.agentTemplates[agent].command)
  put(path, config)
}

export const transcript = (repo, run, step) => repo.read(`.warpforge/runs/${run.id}/${step}.log`)

/** The option that each of an agent's permission requests was answered with. */
export const rulings = ({ world }, agent) =>
  world.events(agent, 'response').map(({ result: { outcome } }) => outcome.optionId ?? outcome.outcome)

/** A session's modes and models, as ACP offers them. */
export const OFFERS = {
  modes: { currentModeId: 'yolo', availableModes: ['yolo', 'default', 'read-only'].map((id) => ({ id, name: id })) },
  models: {
    currentModelId: 'small',
    availableModels: ['small', 'large'].map((modelId) => ({ modelId, name: modelId })),
  },
}
