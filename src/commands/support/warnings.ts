import { safe } from '../../views/safe.ts'
import type { BaseCommand } from './command.ts'

export function warn(command: BaseCommand, warnings: string[]): void {
  for (const warning of warnings) command.tell(safe(`warning: ${warning}`))
}
