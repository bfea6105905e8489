// What a scripted agent does. A script is a flat list in which `endTurn` closes each turn; the last turn repeats.

const act = (verb, ...args) => ({ verb, args })

export const say = (text) => act('say', text)
export const write = (path, text) => act('write', path, text)
export const shell = (command) => act('shell', command)
/** Says what a shell script prints. It gets the turn's prompt as $PROMPT. */
export const sayOutputOf = (script) => act('sayOutputOf', script)
export const update = (fields) => act('update', fields)
export const useTool = (title = 'Read a file') => update({ sessionUpdate: 'tool_call', toolCallId: title, title })
export const print = (line) => act('print', line)
export const sleep = (ms) => act('sleep', ms)
/** Waits until the test calls `open(name)`, or the turn is cancelled. */
export const gate = (name) => act('gate', name)
/** Never answers, and ignores cancel, a closed stdin and SIGTERM. */
export const hang = () => act('hang')
/** Goes on, but from now on ignores a closed stdin and SIGTERM. */
export const resist = () => act('resist')
/** Sends an update many times, as fast as it is read. `$TEXT` in it stands for this many characters. */
export const flood = (fields, characters, times) => act('flood', fields, characters, times)
export const exit = (code = 1) => act('exit', code)
/** Sends a request to the client and records the response as a `response` event. */
export const request = (method, params) => act('request', method, params)
export const askPermission = (toolCall) =>
  request('session/request_permission', {
    toolCall: { toolCallId: 'call', ...toolCall },
    options: ['reject_once', 'allow_always', 'allow_once'].map((kind) => ({ kind, name: kind, optionId: kind })),
  })
export const askToRun = (command) => askPermission({ kind: 'execute', title: command, rawInput: { command } })
/** Runs actions after the turn's response was sent. */
export const afterwards = (...actions) => act('afterwards', ...actions)
export const endTurn = (response = {}) => act('end', { result: { stopReason: 'end_turn', ...response } })
export const failTurn = (error) => act('end', { error: { code: -32603, ...error } })
/** Replaces the response to a method, such as `session/new`, by `{ result }` (merged) or `{ error }`. */
export const respondTo = (method, response) => act('respond', method, response)

export const block = (value) => `\n\`\`\`json\n${JSON.stringify(value)}\n\`\`\`\n`
export const reply = (text) => [say(text), endTurn()]
export const edit = (text, path = 'sum.js') => [write(path, `${text}\n`), ...reply(`Wrote ${path}.`)]
export const ask = (question) => reply(block({ need_user_input: question }))
export const finding = (description, more = {}) => ({ severity: 'high', file: 'sum.js', line: 1, description, ...more })
export const approve = (...findings) => reply(`This is sound.${block({ verdict: 'approve', findings })}`)
export const reject = (...findings) => reply(`This needs work.${block({ verdict: 'request_changes', findings })}`)
