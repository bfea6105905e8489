import { Refusal } from '../../engine/refusal.ts'
import { rememberTrust, type TrustRequest } from '../../state/trust.ts'
import { describeGrants } from '../../views/trust.ts'

/** Whether a person is there to answer a prompt. */
export const canAsk = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY && !process.env.CI)

/** Returns only if the user agrees. A yes on the terminal is remembered, and `--trust` holds for this once. */
export async function confirmTrust(request: TrustRequest, { trust }: { trust: boolean }): Promise<void> {
  if (trust) return
  const asked = describeGrants(request.grants)
  if (!canAsk()) {
    throw new Refusal(
      asked,
      'If you trust them, pass --trust, or run this once in a terminal to have your answer kept.',
    )
  }
  const { confirm } = await import('@clack/prompts')
  process.stderr.write(`${asked}\n`)
  const answer = await confirm({
    message: 'Trust these in this repository?',
    initialValue: false,
    output: process.stderr,
  })
  if (answer !== true)
    throw new Refusal(
      'Nothing was started, as these are not trusted.',
      'Remove them from the file, or run this again and agree.',
    )
  rememberTrust(request)
}
