// The model and the mode of a session. ACP has two ways to offer each: a config option, and a list of its own.
import { didYouMean } from '../engine/suggest.ts'
import { nameSome } from '../engine/text.ts'
import { type Connection, ProcessEnded } from './connection.ts'
import { AgentFailure, causeOf, errorWords, failure } from './failures.ts'
import type { Access, AgentSpec } from './known.ts'
import { dig, listAt, textAt } from './loose.ts'

type Topic = 'model' | 'mode'

interface Choice {
  id: string
  name?: string
  /** The config option that sets it, if one does. */
  configId?: string
}

export interface Offer {
  current?: string
  choices: Choice[]
}

/** For an agent that is not in the catalog, best first: modes that by their usual names ask before they act. */
const USUAL_MODES: Record<Access, string[]> = {
  edit: ['default', 'approve', 'workspace-write', 'code', 'build', 'edit', 'acceptEdits', 'agent'],
  read: ['read-only', 'readonly', 'read_only', 'readOnly', 'ask', 'plan', 'approve', 'default'],
}

const configOption = (response: unknown, topic: Topic): unknown =>
  ['id', 'category']
    .map((key) => listAt(response, 'configOptions').find((option) => dig(option, key) === topic))
    .find(Boolean)

export function offerOf(session: unknown, topic: Topic): Offer {
  const option = configOption(session, topic)
  const list = dig(session, `${topic}s`)
  const title = topic === 'model' ? 'Model' : 'Mode'
  const choice = (item: unknown, key: string, configId?: string): Choice[] => {
    const id = textAt(item, key)
    return id ? [{ id, name: textAt(item, 'name'), configId }] : []
  }
  const configured = listAt(option, 'options')
    .flatMap((group) => [group, ...listAt(group, 'options')])
    .flatMap((item) => choice(item, 'value', textAt(option, 'id')))
  const listed = listAt(list, `available${title}s`).flatMap((item) =>
    choice(item, topic === 'model' ? 'modelId' : 'id'),
  )
  return {
    current: textAt(option, 'currentValue') ?? textAt(list, `current${title}Id`),
    choices: topic === 'model' ? [...configured, ...listed] : [...listed, ...configured],
  }
}

/** As a person would write it. Qwen's ids wrap the name in routing details. */
const nameOf = ({ id, name }: Choice): string => (name && /[|(]/.test(id) ? name : id)

/** Each choice once, although most agents offer it in both ways. */
export function namesOf({ choices }: Offer): string[] {
  return [...new Set(choices.filter(({ configId }) => configId === choices[0]?.configId).map(nameOf))]
}

export const nameOfCurrent = ({ current, choices }: Offer): string | null =>
  current ? nameOf(choices.find(({ id }) => id === current) ?? { id: current }) : null

function apply(connection: Connection, sessionId: string, topic: Topic, { id, configId }: Choice): Promise<unknown> {
  return configId
    ? connection.request('session/set_config_option', { sessionId, configId, value: id })
    : connection.request(`session/set_${topic}`, { sessionId, [`${topic}Id`]: id })
}

/** Applies the model or fails. Some agents accept any name, so one that is not on offer is not even tried. */
export async function setModel(
  connection: Connection,
  sessionId: string,
  spec: AgentSpec,
  offer: Offer,
  model: string,
): Promise<void> {
  const names = namesOf(offer)
  const refuse = (what: string, words?: string): AgentFailure => {
    const offered = names.length > 0 ? `it offers ${nameSome(names, 30)}` : 'it offers no choice of models'
    const { kind, message } = failure(spec, 'model', `${what} the model "${model}" (${offered})`, words)
    return new AgentFailure({ kind, message: message + didYouMean(model, names) })
  }
  const listed =
    offer.choices.find(({ id }) => id === model) ??
    offer.choices.find(({ id, name }) => [id, name].some((word) => word?.toLowerCase() === model.toLowerCase()))
  if (!listed && !spec.verifiesModels) throw refuse('does not offer')
  const choice = listed ?? { id: model, configId: offer.choices[0]?.configId }
  const response = await apply(connection, sessionId, 'model', choice).catch((error: unknown) => {
    const words = errorWords(error)
    throw error instanceof ProcessEnded || causeOf(words) === 'rate_limit' ? error : refuse('refused', words)
  })
  const applied = textAt(configOption(response, 'model'), 'currentValue')
  if (listed?.configId && applied && applied !== listed.id) throw refuse(`kept ${applied} instead of`)
}

/** Puts the session in the mode for its work, if the agent has one, and gives its id. */
export async function setMode(
  connection: Connection,
  sessionId: string,
  spec: AgentSpec,
  offer: Offer,
  access: Access,
): Promise<string | undefined> {
  const choice = [spec.modes?.[access], ...USUAL_MODES[access]]
    .map((wanted) => offer.choices.find(({ id }) => id === wanted))
    .find(Boolean)
  if (!choice) return undefined
  await apply(connection, sessionId, 'mode', choice).catch((error: unknown) => {
    if (error instanceof ProcessEnded) throw error
    throw new AgentFailure(failure(spec, 'launch', `refused the mode "${choice.id}"`, errorWords(error)))
  })
  return choice.id
}
