import type { Checkup } from '../engine/checkup.ts'
import { nameSome } from '../engine/text.ts'
import { safe } from './safe.ts'
import { PLAIN, type Style } from './style.ts'

const MOST_CHOICES = 30

function offer(current: string | null, all: string[]): string {
  const names = [...(current ? [`${current} (in use)`] : []), ...all.filter((name) => name !== current)]
  return nameSome(names, MOST_CHOICES) || 'none offered'
}

function describeCheckup(checkup: Checkup, { paint, wrap }: Style): string {
  const { id, name, version, status, account, problem, fix } = checkup
  const about = [name !== id && name, version, checkup.default && 'the default'].filter(Boolean).join(', ')
  const facts =
    status === 'ready'
      ? [
          `login: ${account ?? 'a session opened without asking for one'}`,
          `models: ${offer(checkup.model, checkup.models)}`,
          `modes: ${offer(checkup.mode, checkup.modes)}`,
        ]
      : [problem]
  const state = status === 'ready' ? paint('green', 'ready') : paint('red', 'not ready')
  const headline = `${paint('bold', safe(id))}${about && ` (${safe(about)})`}: ${state}`
  // A fix holds a command, which must not be broken if it is to be copied.
  const remedy = status === 'ready' ? [] : [PLAIN.wrap(safe(`fix: ${fix}`), '  ')]
  return [headline, wrap(safe(facts.join('\n')), '  '), ...remedy].join('\n')
}

export const describeCheckups = (checkups: Checkup[], style: Style): string =>
  checkups.map((checkup) => describeCheckup(checkup, style)).join('\n\n')
