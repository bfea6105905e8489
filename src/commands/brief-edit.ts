import { Command } from 'clipanion'
import { editBrief } from '../driver/groups/briefs.ts'
import { openEditor } from './support/editor.ts'
import { GroupCommand } from './support/group-command.ts'
import { warn } from './support/warnings.ts'

export default class BriefEditCommand extends GroupCommand {
  static override paths = [['brief', 'edit']]
  static override usage = Command.Usage({
    category: 'Groups',
    description: "Edit a group's brief in $VISUAL or $EDITOR",
    examples: [['Edit the brief', '$0 brief edit billing']],
  })

  async perform(): Promise<undefined> {
    const { changed, warnings } = await editBrief(await this.repository(), this.group, openEditor)
    warn(this, warnings)
    return this.report({ outcome: changed ? 'written' : 'unchanged' }, () =>
      changed ? 'Wrote a new revision.' : 'The brief is unchanged.',
    )
  }
}
