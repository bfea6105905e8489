// The four provider APIs that the agents speak. Each reads a request as a flat list of `[role, text]`, where the role
// is user, assistant, call or result, and gives the events that stream an answer: `open`, any number of `thought`,
// or else `answer`. `whole` is the same answer for a request that is not streamed.

const textOf = (content) =>
  typeof content === 'string'
    ? content
    : [content ?? []]
        .flat()
        .map((part) => part.text ?? '')
        .join('\n')

const anthropic = {
  route: '/messages',
  tools: (body) => body.tools ?? [],
  history: ({ messages }) =>
    messages.flatMap(({ role, content }) =>
      [content].flat().map((part) => {
        if (part.type === 'tool_use') return ['call', part.name]
        return part.type === 'tool_result' ? ['result', textOf(part.content)] : [role, textOf(part)]
      }),
    ),
  whole: ({ id, model, text, usage }) => ({
    id,
    type: 'message',
    role: 'assistant',
    model,
    content: text ? [{ type: 'text', text }] : [],
    stop_reason: text ? 'end_turn' : null,
    usage: { input_tokens: usage.input, output_tokens: usage.output },
  }),
  open: (reply) => [{ type: 'message_start', message: anthropic.whole({ ...reply, text: undefined }) }],
  thought: (thinking, first) => [
    ...(first ? [{ type: 'content_block_start', index: 0, content_block: { type: 'thinking', thinking: '' } }] : []),
    { type: 'content_block_delta', index: 0, delta: { type: 'thinking_delta', thinking } },
  ],
  answer({ id, text, call, usage }) {
    const [content_block, delta, stop_reason] = call
      ? [
          { type: 'tool_use', id, name: call.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
          'tool_use',
        ]
      : [{ type: 'text', text: '' }, { type: 'text_delta', text }, 'end_turn']
    return [
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: usage.output } },
      { type: 'message_stop' },
    ]
  },
}

const event = (type, fields) => ({ type: `response.${type}`, output_index: 0, ...fields })

const responses = {
  route: '/responses',
  tools: ({ tools = [] }) =>
    tools.flatMap((tool) => tool.tools?.map((inner) => ({ ...inner, namespace: tool.name })) ?? tool),
  history: ({ input }) =>
    input.map(({ type = '', role, name, content, output }) => {
      if (type.endsWith('_output')) return ['result', textOf(output)]
      return type.endsWith('_call') ? ['call', name] : [role, textOf(content)]
    }),
  open: ({ id }) => [event('created', { response: { id } })],
  thought: (delta, first) => [
    ...(first ? [event('output_item.added', { item: { type: 'reasoning', id: 'thinking', summary: [] } })] : []),
    event('reasoning_summary_text.delta', { item_id: 'thinking', summary_index: 0, delta }),
  ],
  answer({ id, text, call, usage: { input, output } }) {
    const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output }
    const completed = event('completed', { response: { id, usage } })
    if (call) {
      const freeform = typeof call.input === 'string'
      const payload = freeform
        ? { type: 'custom_tool_call', input: call.input }
        : { type: 'function_call', arguments: JSON.stringify(call.input) }
      return [
        event('output_item.done', { item: { call_id: id, name: call.name, namespace: call.namespace, ...payload } }),
        completed,
      ]
    }
    const item = { type: 'message', id, role: 'assistant', content: [] }
    return [
      event('output_item.added', { item }),
      event('output_text.delta', { item_id: id, content_index: 0, delta: text }),
      event('output_item.done', { item: { ...item, content: [{ type: 'output_text', text }] } }),
      completed,
    ]
  },
}

const chunk = (delta, finish_reason = null) => ({
  object: 'chat.completion.chunk',
  choices: [{ index: 0, delta, finish_reason }],
})

const chat = {
  route: '/chat/completions',
  tools: ({ tools = [] }) => tools.map((tool) => tool.function),
  history: ({ messages }) =>
    messages.map(({ role, content, tool_calls }) =>
      tool_calls?.length ? ['call', tool_calls[0].function.name] : [role === 'tool' ? 'result' : role, textOf(content)],
    ),
  whole: ({ id, text }) => ({
    id,
    choices: [{ index: 0, message: { role: 'assistant', content: text }, finish_reason: 'stop' }],
  }),
  open: () => [chunk({ role: 'assistant' })],
  thought: (reasoning_content) => [chunk({ reasoning_content })],
  answer({ id, text, call, usage: { input, output } }) {
    const calling = call && {
      index: 0,
      id,
      type: 'function',
      function: { name: call.name, arguments: JSON.stringify(call.input) },
    }
    const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output }
    return [
      chunk(call ? { tool_calls: [calling] } : { content: text }),
      { ...chunk({}, call ? 'tool_calls' : 'stop'), usage },
      '[DONE]',
    ]
  },
}

const candidate = (part, finishReason) => ({
  candidates: [{ content: { role: 'model', parts: [part] }, finishReason }],
})

const gemini = {
  route: 'enerateContent',
  tools: ({ tools = [] }) => tools.flatMap((group) => group.functionDeclarations ?? []),
  history: ({ contents }) =>
    contents.flatMap(({ role, parts }) =>
      parts.map(({ text = '', functionCall, functionResponse }) => {
        if (functionCall) return ['call', functionCall.name]
        if (functionResponse) return ['result', Object.values(functionResponse.response).join('\n')]
        return [role === 'model' ? 'assistant' : 'user', text]
      }),
    ),
  whole: ({ text, call, usage: { input, output } }) => ({
    ...candidate(call ? { functionCall: { name: call.name, args: call.input } } : { text }, 'STOP'),
    usageMetadata: { promptTokenCount: input, candidatesTokenCount: output, totalTokenCount: input + output },
  }),
  open: () => [],
  thought: (text) => [candidate({ text, thought: true })],
  answer: (reply) => [gemini.whole(reply)],
}

export const DIALECTS = [anthropic, responses, chat, gemini]
