// A scripted model on loopback. `script(request)` gives a move (see moves.ts) for each request of an agent's main
// conversation. A request is `{ agent, model, prompt, results, earlier, raw }`: the user's text and the tool results
// of this turn, the text of earlier turns, and the body as it was sent.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text as readText } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { DIALECTS } from './dialects.ts'
import { httpError, text } from './moves.ts'

/** What every answer claims to have used. */
export const TOKENS = { input: 1000, output: 50 }
/** The one model that the provider does not have. */
export const UNKNOWN_MODEL = 'no-such-model'

const ERROR_TYPES = { 401: 'authentication_error', 404: 'not_found_error', 429: 'rate_limit_error' }

function readRequest(dialect, url, raw) {
  const body = JSON.parse(raw)
  const history = dialect.history(body)
  const turnStart = history.findLastIndex(([role, said]) => role === 'assistant' && said.trim()) + 1
  const thisTurn = (wanted) => history.slice(turnStart).flatMap(([role, said]) => (role === wanted ? [said] : []))
  return {
    agent: url.split('/')[1],
    model: body.model ?? url.match(/models\/(.+):/)[1],
    prompt: thisTurn('user').join('\n'),
    results: thisTurn('result'),
    earlier: history
      .slice(0, turnStart)
      .map(([, said]) => said)
      .join('\n'),
    tools: dialect.tools(body),
    streamed: body.stream || url.includes(':stream'),
    raw,
  }
}

const sendJson = (response, status, body) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))

const sendError = (response, { status, message }) =>
  sendJson(response, status, {
    type: 'error',
    error: { type: ERROR_TYPES[status] ?? 'api_error', code: status, message },
  })

async function perform(move, dialect, request, response) {
  if (move.silence) return
  if (move.status) return sendError(response, move)
  const id = `call_${crypto.randomUUID().replaceAll('-', '')}`
  const reply = { id, model: request.model, text: move.text, call: move.call?.(request.tools), usage: TOKENS }
  if (!request.streamed) return sendJson(response, 200, dialect.whole(reply))
  const stream = (events) => {
    for (const event of events) {
      if (event.type) response.write(`event: ${event.type}\n`)
      response.write(`data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`)
    }
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  stream(dialect.open(reply))
  for (let thoughts = 0; move.thinking && !response.destroyed; thoughts++) {
    stream(dialect.thought(`Thought ${crypto.randomUUID()}. `, thoughts === 0))
    await sleep(200)
  }
  stream(dialect.answer(reply))
  response.end()
}

/** An agent's base URL is `${url}/${agent}`. Set its `script`, also while it runs. */
export async function startModel() {
  const server = createServer(async (incoming, response) => {
    const [url] = incoming.url.split('?')
    const dialect = DIALECTS.find(({ route }) => url.endsWith(route))
    try {
      const raw = await readText(incoming)
      if (!dialect) return sendError(response, httpError(404, `Nothing is served at ${url}`))
      const request = readRequest(dialect, url, raw)
      if (request.model === UNKNOWN_MODEL) return sendError(response, httpError(404, `model: ${UNKNOWN_MODEL}`))
      // A request without tools is an agent's errand, such as naming the session.
      if (request.tools.length === 0) return await perform(text('Errand'), dialect, request, response)
      model.requests.push(request)
      await perform(await model.script(request), dialect, request, response)
    } catch (error) {
      // Agents would retry a 500, and hide the mistake in the script.
      if (!response.headersSent) sendError(response, httpError(400, error.stack))
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const model = {
    script: () => httpError(400, 'The test gave the model no script.'),
    url: `http://127.0.0.1:${server.address().port}`,
    requests: [],
    close: () => server.close().closeAllConnections(),
  }
  return model
}
