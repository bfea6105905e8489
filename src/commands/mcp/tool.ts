import type { CallToolResult, McpServer, ToolAnnotations } from '@modelcontextprotocol/server'
import { type ZodRawShape, z } from 'zod'
import { describeError } from '../../views/error.ts'

interface Tool<Shape extends ZodRawShape> {
  description: string
  input: Shape
  annotations?: ToolAnnotations
  perform(input: z.infer<z.ZodObject<Shape>>): Promise<object>
}

export const READS: ToolAnnotations = { readOnlyHint: true }

/** The result goes out as data and as its JSON. An argument that the tool does not know is refused, not dropped. */
export function addTool<Shape extends ZodRawShape>(server: McpServer, name: string, tool: Tool<Shape>): void {
  const { description, input, annotations, perform } = tool
  const inputSchema: z.ZodType = z.strictObject(input)
  server.registerTool(name, { description, annotations, inputSchema }, async (given): Promise<CallToolResult> => {
    try {
      const result = await perform(given as Parameters<typeof perform>[0])
      return { content: [{ type: 'text', text: JSON.stringify(result) }], structuredContent: { ...result } }
    } catch (error) {
      return { content: [{ type: 'text', text: describeError(error) }], isError: true }
    }
  })
}
