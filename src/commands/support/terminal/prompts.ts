// Prompts that leave nothing on the screen, as a question may be answered elsewhere at any moment.
import { type Key, moveCursor } from 'node:readline'
import { isCancel, MultiSelectPrompt, type Prompt, SelectPrompt, TextPrompt } from '@clack/core'
import { safe } from '../../../views/safe.ts'
import { pad, type Style } from '../../../views/style.ts'

export interface Choice {
  value: string
  hint: string
}

const output = process.stderr
const MARK_PASTES = '\x1b[?2004h'
const UNMARK_PASTES = '\x1b[?2004l'

/** Takes a line break inside a paste as text, where a plain prompt would send the first line alone. */
class PastablePrompt extends TextPrompt {
  pasted = ''
  private pasting = false

  protected override _isActionKey(): boolean {
    return false
  }

  protected override _shouldSubmit(): boolean {
    if (!this.pasting) return true
    this.pasted += `${this.userInput}\n`
    this._setUserInput('')
    return false
  }

  noteKey({ name }: Key): void {
    if (name?.startsWith('paste-')) this.pasting = name === 'paste-start'
  }
}

/** Each prompt gives undefined on Esc, on Ctrl-C, and when the signal aborts. */
export class Prompts {
  private readonly style: Style
  private readonly signal: AbortSignal

  constructor(style: Style, signal: AbortSignal) {
    this.style = style
    this.signal = signal
  }

  choose(title: string, options: Choice[]): Promise<string | undefined> {
    const render = (): string => this.frame(prompt, title, this.rows(options, prompt.cursor), '↑↓ move · Enter choose')
    const prompt: SelectPrompt<Choice> = new SelectPrompt({ options, output, signal: this.signal, render })
    return this.show(prompt)
  }

  chooseSome(title: string, options: Choice[]): Promise<string[] | undefined> {
    const box = (value: string): string => (prompt.value?.includes(value) ? '[x] ' : '[ ] ')
    const render = (): string =>
      this.frame(prompt, title, this.rows(options, prompt.cursor, box), 'Space mark · a all · Enter go on')
    const validate = (values?: string[]): string | undefined => (values?.length ? undefined : 'Mark at least one.')
    const prompt: MultiSelectPrompt<Choice> = new MultiSelectPrompt({
      options,
      output,
      signal: this.signal,
      validate,
      render,
    })
    return this.show(prompt)
  }

  async type(title: string, required: boolean): Promise<string | undefined> {
    const text = (): string => prompt.pasted + prompt.userInput
    const validate = (): string | undefined => (required && !text().trim() ? 'Type something first.' : undefined)
    const render = (): string =>
      this.frame(
        prompt,
        title,
        [`› ${safe(prompt.pasted)}${prompt.userInputWithCursor}`],
        required ? 'Enter send' : 'Enter send, or skip',
      )
    const prompt: PastablePrompt = new PastablePrompt({ output, signal: this.signal, validate, render })
    prompt.on('key', (_, key) => prompt.noteKey(key))
    output.write(MARK_PASTES)
    const sent = await this.show(prompt)
    output.write(UNMARK_PASTES)
    return sent === undefined ? undefined : prompt.pasted + sent
  }

  private rows(options: Choice[], cursor: number, box = (_: string): string => ''): string[] {
    const { paint, fit, measure } = this.style
    const width = Math.max(...options.map(({ value }) => measure(value)))
    const room = Math.max(3, (output.rows || 24) - 8)
    const rows = options.map(({ value, hint }, index) => {
      const label = box(value) + pad(safe(value), width, this.style)
      return fit(`${index === cursor ? paint('cyan', `❯ ${label}`) : `  ${label}`}  ${paint('dim', safe(hint))}`)
    })
    return rows.slice(Math.max(0, cursor + 1 - room)).slice(0, room)
  }

  private frame<T>({ state, error }: Prompt<T>, title: string, rows: string[], keys: string): string {
    if (state === 'submit' || state === 'cancel') return ''
    const { paint, fit } = this.style
    const footer = state === 'error' ? paint('red', error) : paint('dim', `${keys} · Esc back`)
    return [paint('bold', title), ...rows, fit(footer)].join('\n')
  }

  private async show<T>(prompt: Prompt<T>): Promise<T | undefined> {
    if (this.signal.aborted) return undefined
    // Readline stops reading after these, which would leave the prompt deaf.
    prompt.on('key', (_, { ctrl, name }) => {
      if (ctrl && (name === 'z' || (name === 'd' && !prompt.userInput))) prompt.state = 'cancel'
    })
    const value = await prompt.prompt()
    // Back over the line break that a prompt ends with.
    moveCursor(output, 0, -1)
    return isCancel(value) ? undefined : (value as T)
  }
}
