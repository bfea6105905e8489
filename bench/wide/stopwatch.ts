// Times commands and MCP tools under their own names.
import { once } from 'node:events'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { type Options, Samples } from '../support/measure.ts'
import { now } from '../support/play.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { cli } from '../tools/warpforge.ts'

export interface WideCase {
  /** What the sizes count. */
  unit: string
  sizes: [small: number, large: number]
  measure(watch: Stopwatch, size: number): Promise<void>
}

export class Stopwatch extends Samples {
  private readonly runs: number

  constructor({ runs }: Options) {
    super()
    this.runs = runs
  }

  async repeat(lap: (index: number) => Promise<unknown>): Promise<void> {
    for (let index = 0; index < this.runs; index++) await lap(index)
  }

  async time<T>(name: string, work: () => Promise<T>): Promise<T> {
    const from = now()
    const result = await work()
    this.add(name, now() - from)
    return result
  }

  /** Gives a function that times a command line. Each word in capitals stands for one of `values`. */
  commands(box: Sandbox, values: Record<string, string> = {}) {
    return async (line: string, code = 0): Promise<string> => {
      const args = line.split(' ').map((word) => values[word] ?? word)
      return (await this.time(`\`${line}\``, () => box.run(cli(...args), [code]))).stdout
    }
  }

  /** Until the board first lists the runs. Without a terminal it prints them as text. */
  async board(box: Sandbox): Promise<void> {
    const { child, done } = box.start(cli('watch'))
    await this.time('`watch`, until it lists the runs', () => Promise.race([once(child.stdout, 'data'), done]))
    child.kill()
    await done
  }

  /** Starts the MCP server for as long as `use` takes. */
  async tools(box: Sandbox, args: string[], use: (call: CallTool) => Promise<unknown>): Promise<void> {
    const [command = '', ...rest] = cli('mcp', ...args)
    const client = new Client({ name: 'bench', version: '1' })
    const transport = new StdioClientTransport({ command, args: rest, cwd: box.dir, env: box.env })
    await this.time('`mcp`, until it is ready', () => client.connect(transport))
    await use(async (name, input = {}) => {
      const result = await this.time(`MCP \`${name}\``, () => client.callTool({ name, arguments: input }))
      if (result.isError) throw new Error(`${name} failed: ${JSON.stringify(result.content)}`)
      return result.structuredContent as { id: string }
    }).finally(() => client.close())
  }
}

type CallTool = (name: string, input?: Record<string, unknown>) => Promise<{ id: string }>
