import { type AgentSpec, findAgent } from '../agents/catalog.ts'
import type { Settings } from '../engine/settings.ts'
import { adaptersDirectory } from '../state/home.ts'

export const agentNamed = (name: string, { agentTemplates }: Settings): AgentSpec =>
  findAgent(name, agentTemplates, adaptersDirectory())
