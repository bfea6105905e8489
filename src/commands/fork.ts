import { Command, Option } from 'clipanion'
import { prepareFork } from '../driver/fork.ts'
import { checkNewName } from '../driver/groups/find.ts'
import { createGroup } from '../driver/groups/manage.ts'
import { openRun } from '../driver/operations.ts'
import { type Driving, underLock } from '../driver/take.ts'
import { Refusal } from '../engine/refusal.ts'
import { checkTask } from '../engine/run/task.ts'
import { openRepository } from '../git/repository.ts'
import { homeOf } from '../state/places.ts'
import { StartingCommand } from './support/starting.ts'

export default class ForkCommand extends StartingCommand {
  static override paths = [['fork']]
  static override usage = Command.Usage({
    category: 'Runs',
    description: "Hand a run's work to new sessions, which start from its brief",
    details:
      "The successor has the run's base and directory. Unless you say otherwise, it also has its task, workflow, agent and group.",
    examples: [
      ['Let another agent try', '$0 fork fix-login --agent codex'],
      ['Go further, in a new group', '$0 fork fix-login "do the same for sign-up" --new-group accounts'],
    ],
  })

  run = Option.String()
  task = Option.String({ required: false })
  newGroup = Option.String('--new-group', { description: 'Create this group, and run in it' })
  noGroup = Option.Boolean('--no-group', false, { description: 'Run in no group' })

  async perform(): Promise<number> {
    const { group, newGroup, noGroup } = this
    if ([group !== undefined, newGroup !== undefined, noGroup].filter(Boolean).length > 1)
      throw new Refusal('A run is in at most one group.', 'Give only one of --group, --new-group and --no-group.')
    const repo = await this.repository()
    const handle = await openRun(repo, this.run)
    const request = await this.request(repo, this.task)
    if (this.task !== undefined || this.file !== undefined) checkTask(request.task)
    if (newGroup !== undefined) await checkNewName(repo, newGroup)
    const prepared = await prepareFork(handle, { ...request, group: noGroup || newGroup ? null : group })
    return this.startPrepared(await openRepository(homeOf(repo, handle.run)), prepared)
  }

  /** The new group is made last, so that a fork that is refused leaves none behind. */
  override async drive(driving: Driving): Promise<number> {
    const { handle, lock } = driving
    await underLock(lock, async () => {
      if (!this.newGroup) return
      const { id } = await createGroup(handle.repo, this.newGroup)
      await handle.record([{ type: 'grouped', group: { id, heads: [] } }])
    })
    return super.drive(driving)
  }
}
