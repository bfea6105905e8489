import { Option } from 'clipanion'
import type { Visit } from '../../driver/groups/visit.ts'
import { safe } from '../../views/safe.ts'
import { ReportingCommand } from './command.ts'
import { warn } from './warnings.ts'

/** A command whose first argument is a group's name or id. */
export abstract class GroupCommand extends ReportingCommand {
  group = Option.String({ name: 'NAME' })

  reportChange({ group: { id, name, status }, warnings }: Visit, what: string): Promise<undefined> {
    warn(this, warnings)
    return this.report({ id, name, status }, () => safe(what))
  }
}
